"""A scikit-learn transformer. It fits and transforms without the package too."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from .formats import migrations
from .model.model import Model, load
from .model.text_vectors import Smoothing
from .options import OPTIONS, listing_options
from .options.keywords import TrainOptions
from .runtime.arrays import Floats
from .runtime.errors import UsageError
from .training.train import train

_PARAMETERS = "model", "smoothing", *OPTIONS
_OF_A_RUN = "progress", "on_epoch", "checkpoint", "checkpoint_every", "resume"
_BASES: tuple[type, ...] = ()
_UNFITTED: tuple[type, ...] = (AttributeError,)
if not TYPE_CHECKING and find_spec("sklearn"):
    from sklearn import base, exceptions

    _BASES, _UNFITTED = (base.TransformerMixin, base.BaseEstimator), (exceptions.NotFittedError,)


class NotFittedError(UsageError, *_UNFITTED):  # type: ignore[misc]
    """A `Vectorizer` was used before `fit`."""


class Vectorizer(*_BASES):  # type: ignore[misc]
    """Turns texts or token lists into rows, by `Model.encode`.

    `fit` trains on the texts with any options of `train`, which a grid search may vary. With
    `model`, a `Model` or a path, that is used as it is. `smoothing` is as for `Model.encode`, but
    "auto" by default.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> robustgram.Vectorizer(dim=8).fit_transform(texts).shape
    (200, 8)
    """

    __module__ = "robustgram"  # so that pickles hold the public name

    @listing_options()
    def __init__(
        self, *, model: Any = None, smoothing: Smoothing = "auto", **options: Unpack[TrainOptions]
    ) -> None:
        """Nothing is checked or trained until `fit`."""
        self._names = list(dict.fromkeys([*_PARAMETERS, *options]))
        self.__dict__.update(dict.fromkeys(OPTIONS), model=model, smoothing=smoothing, **options)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Vectorizer.__init__(self)
        self.__dict__.update(migrations.vectorizer_state(state))

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self))  # it does not depend on scikit-learn's version

    def __repr__(self) -> str:
        given = (
            f"{name}={value!r}" for name, value in self.get_params().items() if value is not None
        )
        return f"Vectorizer({', '.join(given)})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Every parameter by its name. None stands for an option's default."""
        return {name: getattr(self, name) for name in self._names}

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, for the next `fit`."""
        if unknown := [name for name in parameters if name not in (*self._names, *_OF_A_RUN)]:
            raise UsageError(f"A Vectorizer has no parameter {unknown[0]}. See help(Vectorizer).")
        self._names = list(dict.fromkeys([*self._names, *parameters]))
        self.__dict__.update(parameters)
        return self

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Train on the texts, unless a model was given."""
        given = self.get_params()
        model, _ = given.pop("model"), given.pop("smoothing")
        options = {name: value for name, value in given.items() if value is not None}
        if isinstance(X, str):
            raise UsageError("Give a list of texts, not one string.")
        if model is None:
            self.model_: Model = train(X, **{"progress": False, **options})
        elif unused := [name for name in options if name != "tokenizer"]:
            raise UsageError(f"A given model is not trained. Leave out {', '.join(unused)}.")
        else:
            self.model_ = model if isinstance(model, Model) else load(model)
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        """A row for each text."""
        own = self.tokenizer if callable(self.tokenizer) else None
        return self._fitted().encode(X, smoothing=self.smoothing, tokenizer=own)

    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Vectorizer is not fitted yet. Call fit first.")
        return self.model_

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        texts = list(X) if iter(X) is X else X  # a generator can be read only once
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> Any:
        return np.array([f"vectorizer{d}" for d in range(self._fitted().vector_size)], object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        texts = InputTags(two_d_array=False, string=True)
        return Tags(None, TargetTags(required=False), TransformerTags([]), input_tags=texts)
