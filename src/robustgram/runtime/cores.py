"""How many cores this process may use."""

import math
import os

from . import limits


def _visible_cores() -> int:
    """The cores on which the system lets this process run. Not every system can tell."""
    get_affinity = getattr(os, "sched_getaffinity", None)
    if get_affinity:
        return len(get_affinity(0))
    return os.cpu_count() or 1


def cores() -> int:
    """The number of cores, at least one, within any limit that a container or SLURM sets."""
    usable = min(_visible_cores(), limits.processors())
    return max(math.ceil(usable), 1)
