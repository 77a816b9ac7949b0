"""A scikit-learn transformer. It follows the protocol, and so does not need the package itself."""

from collections.abc import Iterable
from typing import Any, Self, Unpack

import numpy as np

from .model.model import Model, load
from .options import listing_options
from .options.keywords import TrainOptions
from .runtime.arrays import Floats
from .runtime.errors import UsageError
from .training.train import train


class Vectorizer:
    """Turns texts or token lists into rows, by `Model.encode`.

    `fit` trains on the texts with any options of `train`, which a grid search may vary. With
    `model`, a `Model` or a path, that is used as it is.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> robustgram.Vectorizer(dim=8).fit_transform(texts).shape
    (200, 8)
    """

    __module__ = "robustgram"  # so that pickles hold the public name

    @listing_options()
    def __init__(
        self, *, model: Any = None, smoothing: float | None = 1e-3, **options: Unpack[TrainOptions]
    ) -> None:
        """Nothing is checked or trained until `fit`."""
        self._parameters: dict[str, Any] = {"model": model, "smoothing": smoothing, **options}

    def __repr__(self) -> str:
        given = (
            f"{name}={value!r}" for name, value in self._parameters.items() if value is not None
        )
        return f"Vectorizer({', '.join(given)})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return dict(self._parameters)

    def set_params(self, **parameters: Any) -> Self:
        self._parameters |= parameters
        return self

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        options = self.get_params()
        model, _ = options.pop("model"), options.pop("smoothing")
        if isinstance(X, str):
            raise UsageError("Give a list of texts, not one string.")
        if model is None:
            self.model_: Model = train(X, **{"progress": False, **options})
        elif unused := [
            n for n, value in options.items() if value is not None and n != "tokenizer"
        ]:
            raise UsageError(f"A given model is not trained. Leave out {', '.join(unused)}.")
        else:
            self.model_ = model if isinstance(model, Model) else load(model)
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        if not self.__sklearn_is_fitted__():
            raise UsageError("This Vectorizer is not fitted yet. Call fit first.")
        function = self._parameters.get("tokenizer")
        own, smoothing = function if callable(function) else None, self._parameters["smoothing"]
        return self.model_.encode(X, smoothing=smoothing, tokenizer=own)

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        texts = list(X) if iter(X) is X else X  # a generator can be read only once
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> Any:
        return np.array([f"vectorizer{d}" for d in range(self.model_.vector_size)], object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        texts = InputTags(two_d_array=False, string=True)
        return Tags(None, TargetTags(required=False), TransformerTags([]), input_tags=texts)
