import os

import pytest

from robustgram import RobustgramError
from robustgram.runtime import limits, memory
from robustgram.runtime.cores import cores

MB = 10**6
VERSIONS = {
    "0::/job/step": {
        "job/cpu.max": "250000 100000",
        "job/step/cpu.max": "max 100000",
        "job/step/memory.max": "max",
        "job/memory.max": 90 * MB,
        "job/memory.current": 70 * MB,
        "job/memory.stat": f"anon 5\nactive_file {10 * MB}\ninactive_file {20 * MB}",
    },
    # A container sees its own group at the root, and not under the name that it is told.
    "4:memory:/docker/1f\n2:cpu,cpuacct:/docker/1f\n0::/": {
        "cpu/cpu.cfs_quota_us": 250000,
        "cpu/cpu.cfs_period_us": 100000,
        "memory/memory.limit_in_bytes": 90 * MB,
        "memory/memory.usage_in_bytes": 70 * MB,
        "memory/memory.stat": f"inactive_file 1\ntotal_inactive_file {30 * MB}",
    },
}


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A machine of 64 cores with no limits, whose control groups are in `tmp_path`."""
    monkeypatch.setattr(limits, "_MEMBERSHIP_FILE", tmp_path / "cgroup")
    monkeypatch.setattr(limits, "_CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize("membership", VERSIONS)
def test_a_containers_limits_are_honoured(tmp_path, membership):
    assert cores() == 64
    for name, content in {"cgroup": membership, **VERSIONS[membership]}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert (cores(), memory.available()) == (3, 50 * MB)
    with pytest.raises(RobustgramError, match="about 60 MB of memory, and 50 MB is available"):
        memory.require(60 * MB, "This", "")


def test_slurms_limits_are_honoured(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "4")
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "0")
    assert (cores(), limits.memory_left(5)) == (4, float("inf"))
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "2")
    monkeypatch.setenv("SLURM_MEM_PER_CPU", "100")
    assert (cores(), limits.memory_left(5)) == (2, 400 * 2**20 - 5)
