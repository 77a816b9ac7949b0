"""A scikit-learn transformer. It also fits and transforms where scikit-learn is absent."""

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
# The arguments of `train` that are no options. They become parameters once they are given.
_RUN_ARGUMENTS = "progress", "on_epoch", "checkpoint", "checkpoint_every", "resume"

# The classes below derive from scikit-learn's if it is installed.
_ESTIMATOR_BASES: tuple[type, ...] = ()
_NOT_FITTED_BASES: tuple[type, ...] = (AttributeError,)
if not TYPE_CHECKING and find_spec("sklearn"):
    from sklearn import base, exceptions

    _ESTIMATOR_BASES = (base.TransformerMixin, base.BaseEstimator)
    _NOT_FITTED_BASES = (exceptions.NotFittedError,)


class NotFittedError(UsageError, *_NOT_FITTED_BASES):  # type: ignore[misc]
    """A `Vectorizer` was used before `fit`."""


def _without_defaults(parameters: dict[str, Any]) -> dict[str, Any]:
    """The parameters that are not None, since None stands for an option's default."""
    return {name: value for name, value in parameters.items() if value is not None}


class Vectorizer(*_ESTIMATOR_BASES):  # type: ignore[misc]
    """A scikit-learn transformer that turns each text, or list of tokens, into one vector.

    Use it as the first step of a pipeline, for example to classify texts. `fit` trains a model on
    the texts with any options of `train`, which a grid search may vary. `transform` then gives the
    texts' vectors, by `Model.encode`. If you give `model`, as a `Model` or a path, that model is
    used and none is trained. `smoothing` is as for `Model.encode`, but is "auto" by default.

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
        self._names = list(_PARAMETERS)  # of the parameters. Pickles hold this attribute.
        defaults = dict.fromkeys(OPTIONS, None)
        self._store_parameters({**defaults, "model": model, "smoothing": smoothing, **options})

    def _store_parameters(self, parameters: dict[str, Any]) -> None:
        """Make each parameter an attribute of its name, as scikit-learn expects."""
        self._names = list(dict.fromkeys([*self._names, *parameters]))
        for name, value in parameters.items():
            setattr(self, name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Vectorizer.__init__(self)  # for the options that an old pickle lacks
        self.__dict__.update(migrations.vectorizer_state(state))

    def __getstate__(self) -> dict[str, Any]:
        """The attributes alone. scikit-learn's method would tie the pickle to its version."""
        return dict(self.__dict__)

    def __repr__(self) -> str:
        parameters = _without_defaults(self.get_params())
        arguments = [f"{name}={value!r}" for name, value in parameters.items()]
        return f"Vectorizer({', '.join(arguments)})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Every parameter by its name. None stands for an option's default."""
        return {name: getattr(self, name) for name in self._names}

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, for the next `fit`."""
        for name in parameters:
            if name not in self._names and name not in _RUN_ARGUMENTS:
                raise UsageError(f"A Vectorizer has no parameter {name}. See help(Vectorizer).")
        self._store_parameters(parameters)
        return self

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Train on the texts, unless a model was given."""
        if isinstance(X, str):
            raise UsageError("Give a list of texts, not one string.")
        options = _without_defaults(self.get_params())
        model = options.pop("model", None)
        options.pop("smoothing", None)
        if model is None:
            options.setdefault("progress", False)
            self.model_: Model = train(X, **options)
            return self
        unused = [name for name in options if name != "tokenizer"]
        if unused:
            raise UsageError(
                "A Vectorizer that is given a model does not train, so options for training would "
                f"have no effect. Leave out {', '.join(unused)}."
            )
        self.model_ = model if isinstance(model, Model) else load(model)
        return self

    def transform(self, X: Iterable[Any]) -> Floats:
        """Return an array (n_texts, dim) with a vector for each text. Call `fit` first."""
        function = self.tokenizer if callable(self.tokenizer) else None
        return self._fitted_model().encode(X, smoothing=self.smoothing, tokenizer=function)

    def _fitted_model(self) -> Model:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Vectorizer is not fitted yet. Call fit first.")
        return self.model_

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Floats:
        """Fit to the texts, and return their vectors (n_texts, dim)."""
        is_iterator = iter(X) is X  # such as a generator, which can be read only once
        texts = list(X) if is_iterator else X
        return self.fit(texts).transform(texts)

    def get_feature_names_out(self, input_features: object = None) -> Any:
        """The names (dim,) of the columns that `transform` gives: vectorizer0, vectorizer1, …"""
        dim = self._fitted_model().vector_size
        return np.array([f"vectorizer{column}" for column in range(dim)], object)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(two_d_array=False, string=True),
        )
