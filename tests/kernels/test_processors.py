"""The kernels' tests, for a processor without AVX-512, AVX2, AVX or fused multiply-adds."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
TESTS = Path(__file__).parents[1]
CHOSEN = (
    "kernels/test_windows.py::test_matches_numpy[False-3-0.4-0.0-False-15-17]",
    "kernels/test_windows.py::test_matches_numpy[False-1-0.0-0.9-True-5-100]",
    "kernels/test_glove.py::test_adagrad_matches_numpy",
    "corpus/test_encoded.py::test_compiled_encoding_equals_plain_tokenising",
)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="these are x86 targets")
def test_older_processors_give_right_answers(tmp_path):
    name, features = "x86-64", ""  # SSE2 and no more
    target = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": tmp_path}
    line = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *CHOSEN]
    done = subprocess.run(line, cwd=TESTS, env=os.environ | target, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert any(name.encode() in index.read_bytes() for index in tmp_path.rglob("*.nbi"))
