"""Fast word vectors from your own corpus. The names in `__all__` are public, and no others."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ._version import __version__
from .errors import RobustgramError, RobustgramWarning

if TYPE_CHECKING:
    from .analysis.alignment import align
    from .analysis.axes import axis
    from .analysis.neighbours import stability
    from .analysis.passages import concordance
    from .analysis.resampling import bootstrap
    from .comparison import compare
    from .counting import count
    from .demonstration import demo
    from .evaluation.likelihood import held_out
    from .evaluation.scores import evaluate
    from .evaluation.sequences import next_item
    from .model import Model, load
    from .reading import encode
    from .reports.page import report
    from .training import train
    from .tuning import tune
    from .updating import update
    from .vectorizer import Vectorizer
else:
    # Imported on first use, so that the command starts quickly and queries never load Numba.
    _HOMES = {
        "Model": ".model",
        "Vectorizer": ".vectorizer",
        "align": ".analysis.alignment",
        "axis": ".analysis.axes",
        "bootstrap": ".analysis.resampling",
        "compare": ".comparison",
        "concordance": ".analysis.passages",
        "count": ".counting",
        "demo": ".demonstration",
        "encode": ".reading",
        "evaluate": ".evaluation.scores",
        "held_out": ".evaluation.likelihood",
        "load": ".model",
        "next_item": ".evaluation.sequences",
        "report": ".reports.page",
        "stability": ".analysis.neighbours",
        "train": ".training",
        "tune": ".tuning",
        "update": ".updating",
    }

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'robustgram' has no attribute {name!r}")
        return getattr(_import_module(_HOMES[name], __name__), name)

    def __dir__():
        return __all__


__all__ = [
    "Model",
    "RobustgramError",
    "RobustgramWarning",
    "Vectorizer",
    "__version__",
    "align",
    "axis",
    "bootstrap",
    "compare",
    "concordance",
    "count",
    "demo",
    "encode",
    "evaluate",
    "held_out",
    "load",
    "next_item",
    "report",
    "stability",
    "train",
    "tune",
    "update",
]
