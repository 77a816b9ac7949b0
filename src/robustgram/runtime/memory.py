"""Keep within memory: refuse work that cannot fit, before it starts."""

import ctypes
import sys

import psutil

from .errors import RobustgramError


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"


def available() -> int:
    return psutil.virtual_memory().available


def give_back() -> None:
    """Return freed memory to the system. glibc can keep as much as a model's matrix."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def require(size: float, work: str, cure: str) -> None:
    if size > (free := available()):
        raise RobustgramError(
            f"{work} needs about {_gigabytes(size)} of memory, "
            f"and {_gigabytes(free)} is available. {cure}"
        )
