"""How well a model predicts held-out text, which is text that it was not trained on."""

from ..corpus.sources import Source
from ..methods.likelihood import Likelihood, likelihood
from ..methods.predictor import Predictor
from ..model.model import (
    Model,
    contents_of,
    model_without_added_words,
    reading_options,
    stored_options,
)
from ..model.new_text import known_tokens
from ..model.vectors import vocabulary_of
from ..options import METHODS, WINDOW_METHODS, resolve
from ..runtime.errors import UsageError


def predictor_of(model: Model) -> Predictor:
    """The probabilities that a Robust Gram, skip-gram or CBOW model gives to words."""
    contents = contents_of(model)
    return Predictor(resolve(stored_options(model)), contents.tensors, contents.counts)


def held_out(model: Model, corpus: Source, *, encoding: str = "utf-8", seed: int = 1) -> Likelihood:
    """How well a Robust Gram, skip-gram or CBOW model predicts the words of a new text.

    The result is a mean log-likelihood, so higher is better. The new text is tokenised, subsampled
    and cut into windows just as the model's training text was. So compare only models that have
    the same vocabulary, `window` and `sample`.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> usual, odd = (robustgram.held_out(model, [text]) for text in ("cat mouse", "cat king"))
    >>> usual.exact > odd.exact
    True
    """
    model = model_without_added_words(model)
    method = model.options.get("method", "")
    if method not in WINDOW_METHODS:
        method_name = METHODS.get(method, "A vector file")  # another tool's file names no method
        raise UsageError(
            f"{method_name} gives words no probabilities, so it has no "
            "held-out likelihood. Score it on a similarity file, or train Robust Gram, skip-gram "
            "or CBOW."
        )
    options = reading_options(model, encoding=encoding, seed=seed)
    text = known_tokens(vocabulary_of(model), corpus, options)
    return likelihood(predictor_of(model), text, seed=options.seed)
