"""Numba's cache, on a small copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from robustgram.kernels import compiler
from robustgram.kernels.lanes import Registers
from robustgram.kernels.sampling import target_drawer
from robustgram.kernels.windows import Loss, trainer

pytestmark = pytest.mark.slow
PROGRAM = """
{before}
from package.compiler import announcing_compilation
from package.outer import outer
with announcing_compilation(lambda: print("compiling")):
    print(outer())
"""
HELPER = "from .compiler import inline\n@inline\ndef helper():\n    return {}\n"


@pytest.fixture
def run(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    shutil.copy(Path(compiler.__file__), package)
    (package / "helper.py").write_text(HELPER.format(1))
    (package / "outer.py").write_text(
        "from .compiler import kernel\nfrom .helper import helper\n"
        "@kernel\ndef outer():\n    return helper()\n"
    )

    def run(before=""):
        line = [sys.executable, "-B", "-c", PROGRAM.format(before=before)]
        env = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output(line, cwd=tmp_path, env=env, text=True).split()

    return run


def test_code_is_kept_until_any_source_changes_or_the_cache_is_damaged(run, tmp_path):
    assert run() == ["compiling", "1"]
    assert run() == ["1"]
    (tmp_path / "package/helper.py").write_text(HELPER.format(2))
    assert run() == ["compiling", "2"]
    for index in (tmp_path / "cache").rglob("*.nbi"):
        index.write_bytes(b"")
    assert run() == ["compiling", "2"]
    assert run() == ["2"]


@pytest.mark.parametrize("function", ["os.replace", "tempfile.TemporaryFile"])
def test_a_full_disk_or_no_writable_folder_costs_only_time(run, function):
    fault = f"import os, tempfile\ndef fail(*_, **__): raise OSError(28, 'full')\n{function} = fail"
    assert run(fault) == ["compiling", "1"]
    assert run() == ["compiling", "1"]


def test_an_index_that_was_written_without_its_code_does_not_bring_back_the_old(run, tmp_path):
    assert run() == ["compiling", "1"]
    (tmp_path / "package/helper.py").write_text(HELPER.format(2))
    full = "from numba.core.caching import IndexDataCacheFile as File\n"
    full += "def fail(*_): raise OSError(28, 'full')\nFile._save_data = fail"
    assert run(full) == run() == ["compiling", "2"]


def test_the_variants_of_a_kernel_have_their_own_names():
    """Numba links cached code by name, so twins compiled in two processes could be confused."""
    loops = map(
        trainer, (Loss(False, 1), Loss(False, 3), Loss(True, 1), Loss(True, 1, Registers(2, 8)))
    )
    drawn_sizes = (1, 8, 5, 6), (3, 8, 5, 8), (3, 4, 5, 8), (3, 8, 4, 8), (3, 8, 4, 12)
    drawers = [target_drawer(*sizes) for sizes in drawn_sizes]
    variants = *loops, trainer(Loss(False, 1, paced=True)), *drawers
    assert len({variant.py_func.__qualname__ for variant in variants}) == len(variants)


def test_numba_has_the_private_names_that_we_use():
    loop = trainer(Loss(False, 1))
    assert isinstance(loop._cache, compiler._Cache)
    assert loop.targetoptions["_nrt"] is False


def test_without_those_names_kernels_only_compile_again(run):
    gone = "from numba.core import caching, cpu\ndel caching.Cache._index_key\n"
    gone += "cpu.CPUTargetOptions = type('Options', (), {})"
    assert run(gone) == run(gone) == ["compiling", "1"]
