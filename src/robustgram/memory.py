"""Refuse work that cannot fit in memory before it starts."""

import psutil

from .errors import RobustgramError


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.1f} GB"


def available() -> int:
    return psutil.virtual_memory().available


def require(size: float, work: str, cure: str) -> None:
    if size > (free := available()):
        raise RobustgramError(
            f"{work} needs about {_gigabytes(size)} of memory, "
            f"and {_gigabytes(free)} is available. {cure}"
        )
