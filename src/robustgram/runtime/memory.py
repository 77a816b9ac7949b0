"""Keep within memory: refuse work that cannot fit, before it starts."""

import ctypes
import sys

import psutil

from . import limits
from .errors import RobustgramError


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def available() -> int:
    allowed = limits.memory_left(psutil.Process().memory_info().rss)
    return int(min(psutil.virtual_memory().available, allowed))


def give_back() -> None:
    """Return freed memory to the system. glibc can keep as much as a model's matrix."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def require(size: float, work: str, cure: str) -> None:
    if size > (free := available()):
        raise RobustgramError(
            f"{work} needs about {_amount(size)} of memory, "
            f"and {_amount(free)} is available. {cure}"
        )
