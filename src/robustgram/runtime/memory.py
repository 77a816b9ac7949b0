"""Keep within memory: refuse work that cannot fit, before it starts."""

import ctypes
import sys

import psutil

from . import limits
from .errors import RobustgramError


def _format_bytes(size: float) -> str:
    if size >= 1e9:
        return f"{size / 1e9:,.1f} GB"
    return f"{size / 1e6:.0f} MB"


def available() -> int:
    """The bytes that this process can still take, within any limit of a container or SLURM."""
    process_bytes = psutil.Process().memory_info().rss
    allowed_bytes = limits.memory_left(process_bytes)
    return int(min(psutil.virtual_memory().available, allowed_bytes))


def give_back() -> None:
    """Return freed memory to the system. glibc can keep as much as a model's matrix."""
    if sys.platform == "linux":
        malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # only glibc has it
        if malloc_trim:
            malloc_trim(0)


def require(size: float, work: str, advice: str) -> None:
    """Raise an error unless `size` bytes are available.

    `work` is the subject of the message, and `advice` is a sentence that says what the user can do.
    """
    available_bytes = available()
    if size > available_bytes:
        raise RobustgramError(
            f"{work} needs about {_format_bytes(size)} of memory, "
            f"and {_format_bytes(available_bytes)} is available. {advice}"
        )
