"""The function that fits each method."""

from collections.abc import Callable
from typing import TypeAlias

from ..corpus.encoded import Corpus
from ..options import Options
from ..runtime.progress import Progress
from . import glove, hpca, lsa, svd, window
from .fit import Fit, Guidance

# A method that has no epochs does not use the guidance.
Fitter: TypeAlias = Callable[[Corpus, Options, Progress, Guidance], Fit]

FITS: dict[str, Fitter] = {
    "rg": window.fit,
    "sg": window.fit,
    "cbow": window.fit,
    "glove": glove.fit,
    "hpca": hpca.fit,
    "svd": svd.fit,
    "lsa": lsa.fit,
}
