"""How many cores this process may use."""

import math
import os

from . import limits


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    present = len(allowed(0)) if allowed else os.cpu_count() or 1
    return max(math.ceil(min(present, limits.processors())), 1)
