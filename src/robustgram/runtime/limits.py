"""The limits that a container or SLURM sets, which the machine's own figures do not show.

Linux sets a container's limits through control groups (cgroups). Each group is a folder of small
files, whose names differ between versions 1 and 2. SLURM states its limits in the environment.
"""

import math
import os
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIP_FILE = Path("/proc/self/cgroup")
_CGROUP_ROOT = Path("/sys/fs/cgroup")
_UNLIMITED_BYTES = 2**60  # Version 1 writes a huge number where there is no limit on memory.


def _read_fields(*paths: Path) -> list[str]:
    """The text, split at white space, of the first of these files that is readable and has any."""
    for path in paths:
        try:
            fields = path.read_text("utf-8", "surrogateescape").split()
        except OSError:
            continue
        if fields:
            return fields
    return []


def _parse_limit(fields: list[str]) -> float:
    """The first field as a limit. No field, "max" and -1 all mean that there is none."""
    if fields and fields[0].isdecimal():
        return int(fields[0])
    return math.inf


def _cgroup_folders(controller: str) -> Iterator[Path]:
    """The folders of this process's control groups for "cpu" or "memory", and of their parents."""
    for line in _read_fields(_MEMBERSHIP_FILE):
        # A line is like "2:cpu,cpuacct:/docker/1f" in version 1, and "0::/job/step" in version 2.
        _, _, after_number = line.partition(":")
        controllers, _, group_name = after_number.partition(":")
        if not group_name:
            continue
        if not controllers:
            root = _CGROUP_ROOT
        elif controller in controllers.split(","):
            root = _CGROUP_ROOT / controller
        else:
            continue
        group = Path(group_name.lstrip("/"))
        for folder in (group, *group.parents):
            yield root / folder


def _slurm_limit(name: str) -> float:
    """The limit in the variable SLURM_`name`, or infinity. A limit of 0 is the whole node."""
    limit = _parse_limit(os.environ.get(f"SLURM_{name}", "").split())
    return math.inf if limit == 0 else limit


def _cgroup_processors(folder: Path) -> float:
    """How many processors' time a control group allows: its quota of time over its period."""
    fields = _read_fields(folder / "cpu.max")
    if not fields:  # version 1 has a file for each of the two numbers
        fields = _read_fields(folder / "cpu.cfs_quota_us")
        fields += _read_fields(folder / "cpu.cfs_period_us")
    quota = _parse_limit(fields)
    period = _parse_limit(fields[1:])
    return quota / period if math.isfinite(period) else math.inf


def processors() -> float:
    """How many processors' time this process may use, or infinity."""
    limits = [_slurm_limit("CPUS_PER_TASK"), _slurm_limit("CPUS_ON_NODE")]
    limits.extend(_cgroup_processors(folder) for folder in _cgroup_folders("cpu"))
    return min(limits)


def _cached_file_bytes(folder: Path) -> int:
    """A control group's bytes of cached files, which count as used but are dropped to make room."""
    fields = _read_fields(folder / "memory.stat")
    statistics = dict(zip(fields[::2], fields[1::2], strict=False))
    cached_bytes = 0
    for name in ("active_file", "inactive_file"):
        # In version 1, only the figures named total_... include the groups below this one.
        cached_bytes += int(statistics.get(f"total_{name}", statistics.get(name, 0)))
    return cached_bytes


def _cgroup_memory_left(folder: Path, process_bytes: int) -> float:
    """The bytes that a control group has left. `process_bytes` stands in if its use is unknown."""
    limit = _parse_limit(_read_fields(folder / "memory.max", folder / "memory.limit_in_bytes"))
    if limit >= _UNLIMITED_BYTES:
        return math.inf
    usage = _read_fields(folder / "memory.current", folder / "memory.usage_in_bytes")
    if not usage:
        return limit - process_bytes
    used_bytes = int(usage[0]) - _cached_file_bytes(folder)
    return limit - used_bytes


def memory_left(process_bytes: int) -> float:
    """How many more bytes a process may take that already has `process_bytes`, or infinity."""
    megabytes_by_cores = _slurm_limit("MEM_PER_CPU") * _slurm_limit("CPUS_ON_NODE")
    megabytes = min(_slurm_limit("MEM_PER_NODE"), megabytes_by_cores)
    bytes_left = megabytes * 2**20 - process_bytes
    for folder in _cgroup_folders("memory"):
        bytes_left = min(bytes_left, _cgroup_memory_left(folder, process_bytes))
    return max(bytes_left, 0)
