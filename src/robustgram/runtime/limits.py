"""The limits that a container or SLURM sets, which the machine's own figures do not show."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _words(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8", "surrogateescape").split()
    except OSError:
        return []


def _number(words: list[str]) -> float:
    """The first word as a limit. No word, "max" and -1 all mean that there is none."""
    return int(words[0]) if words and words[0].isdecimal() else math.inf


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control groups, of either version, and of those above."""
    for line in _words(_MEMBERSHIP):
        controllers, _, group = line.partition(":")[2].partition(":")
        if group and (not controllers or controller in controllers.split(",")):
            place = Path(group.lstrip("/"))
            root = _GROUPS / controller if controllers else _GROUPS
            yield from (root / each for each in (place, *place.parents))


def _slurm(name: str) -> float:
    return _number(os.environ.get(f"SLURM_{name}", "").split()) or math.inf  # 0 is the whole node


def processors() -> float:
    """How many processors' time this process may use, or infinity."""
    limits = [_slurm("CPUS_PER_TASK"), _slurm("CPUS_ON_NODE")]
    for group in _groups("cpu"):
        older = (_words(group / f"cpu.cfs_{name}_us") for name in ("quota", "period"))
        words = _words(group / "cpu.max") or [word for file in older for word in file]
        if math.isfinite(period := _number(words[1:])):
            limits.append(_number(words) / period)
    return min(limits)


def memory_left(held: int) -> float:
    """How many more bytes a process that has `held` so many may take, or infinity."""
    megabytes = min(_slurm("MEM_PER_NODE"), _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE"))
    left = [megabytes * 2**20 - held]
    for group in _groups("memory"):
        limit = _number(_words(group / "memory.max") or _words(group / "memory.limit_in_bytes"))
        if limit < 2**60:  # version 1 writes a huge number for no limit
            used = _words(group / "memory.current") or _words(group / "memory.usage_in_bytes")
            words = _words(group / "memory.stat")
            facts = dict(zip(words[::2], words[1::2], strict=False))
            # Files in the cache count as used, but are dropped to make room.
            kinds = "active_file", "inactive_file"
            cached = sum(int(facts.get(f"total_{kind}", facts.get(kind, 0))) for kind in kinds)
            left.append(limit - (int(used[0]) - cached if used else held))
    return max(min(left), 0)
