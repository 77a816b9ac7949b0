"""The likelihood of a model's held-out text."""

from ..corpus.sources import Source
from ..errors import UsageError
from ..methods.likelihood import Likelihood, Predictor, likelihood
from ..model import Model
from ..options import METHODS, WINDOW_METHODS


def predictor(model: Model) -> Predictor:
    return Predictor(model._settings(), model._contents.tensors, model._contents.counts)


def held_out(model: Model, corpus: Source, *, encoding: str = "utf-8", seed: int = 1) -> Likelihood:
    """The likelihood of unseen text under a Robust Gram, skip-gram or CBOW model.

    The text is tokenised, subsampled and windowed as the model's own was, so compare only models
    with the same vocabulary, `window` and `sample`.
    """
    model = model._as_trained()
    if (method := model.options.get("method", "")) not in WINDOW_METHODS:
        raise UsageError(
            f"{METHODS.get(method, 'A vector file')} gives words no probabilities, so it has no "
            "held-out likelihood. Score it on a similarity file, or train Robust Gram, skip-gram "
            "or CBOW."
        )
    seed = model._settings(seed=seed).seed
    return likelihood(predictor(model), model._encode(corpus, encoding=encoding), seed=seed)
