"""Fast word vectors from your own corpus. The names in `__all__` are public, and no others."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ._version import __version__
from .runtime.errors import RobustgramError, RobustgramWarning

if TYPE_CHECKING:
    from .analysis.public import Study, study
    from .analysis.questions.compare.compare import compare
    from .analysis.questions.concordance import concordance
    from .analysis.questions.counts.collocates import collocates
    from .analysis.questions.counts.frequency import frequency
    from .analysis.questions.counts.keywords import keywords
    from .analysis.questions.models.align import align
    from .analysis.questions.models.axis import axis
    from .analysis.questions.models.bootstrap import bootstrap
    from .analysis.questions.models.stability import stability
    from .analysis.questions.regress.regress import regress
    from .analysis.questions.score.score import score
    from .analysis.questions.search.search import search
    from .analysis.questions.senses.senses import senses
    from .analysis.questions.trace.trace import trace
    from .analysis.questions.variants import variants
    from .analysis.report import report
    from .evaluation.evaluate import evaluate
    from .evaluation.held_out import held_out
    from .evaluation.next_item import next_item
    from .explorer.explore import explore
    from .model.model import Model, load
    from .training.count import count
    from .training.demo import demo
    from .training.encode import encode
    from .training.train import train
    from .training.update import update
    from .tuning.tune import tune
    from .vectorizer import Vectorizer
else:
    # Imported on first use, so that the command starts quickly and queries never load Numba.
    _HOMES = {
        "Model": ".model.model",
        "Study": ".analysis.public",
        "Vectorizer": ".vectorizer",
        "align": ".analysis.questions.models.align",
        "axis": ".analysis.questions.models.axis",
        "bootstrap": ".analysis.questions.models.bootstrap",
        "collocates": ".analysis.questions.counts.collocates",
        "compare": ".analysis.questions.compare.compare",
        "concordance": ".analysis.questions.concordance",
        "count": ".training.count",
        "demo": ".training.demo",
        "encode": ".training.encode",
        "evaluate": ".evaluation.evaluate",
        "explore": ".explorer.explore",
        "frequency": ".analysis.questions.counts.frequency",
        "held_out": ".evaluation.held_out",
        "keywords": ".analysis.questions.counts.keywords",
        "load": ".model.model",
        "next_item": ".evaluation.next_item",
        "regress": ".analysis.questions.regress.regress",
        "report": ".analysis.report",
        "score": ".analysis.questions.score.score",
        "search": ".analysis.questions.search.search",
        "senses": ".analysis.questions.senses.senses",
        "stability": ".analysis.questions.models.stability",
        "study": ".analysis.public",
        "trace": ".analysis.questions.trace.trace",
        "train": ".training.train",
        "tune": ".tuning.tune",
        "update": ".training.update",
        "variants": ".analysis.questions.variants",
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
    "Study",
    "Vectorizer",
    "__version__",
    "align",
    "axis",
    "bootstrap",
    "collocates",
    "compare",
    "concordance",
    "count",
    "demo",
    "encode",
    "evaluate",
    "explore",
    "frequency",
    "held_out",
    "keywords",
    "load",
    "next_item",
    "regress",
    "report",
    "score",
    "search",
    "senses",
    "stability",
    "study",
    "trace",
    "train",
    "tune",
    "update",
    "variants",
]
