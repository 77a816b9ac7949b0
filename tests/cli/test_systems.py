"""What goes wrong on Windows and macOS, with its condition set up on any system."""

import os
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import Future
from pathlib import Path

import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.runtime.parallel import Team

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


def run_after(setting_up, *arguments, **popen):
    """Run the command in a process that has first run some code."""
    code = f"import sys\n{setting_up}\nfrom robustgram.cli import main\nmain()"
    line = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, **popen)


def test_only_paths_are_expanded(tmp_path):
    (tmp_path / "welfare.txt").write_text("the general welfares\n")
    (tmp_path / "other.txt").write_text("no welfare here\n")
    as_on_windows = "import os, types, typer.core\n"
    as_on_windows += "typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    done = run_after(as_on_windows, "concordance", "*.txt", "welfare*", cwd=tmp_path)
    assert done.stderr.splitlines()[-1] == b"robustgram found 2 passages in 2 files."


def test_errors_in_a_pipe_are_utf_8(tmp_path):
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "цапля.txt" in run_after("", "tokens", "цапля.txt", env=narrow).stderr.decode()


def test_a_page_that_is_open_elsewhere_is_named_and_rescued(model, tmp_path, monkeypatch):
    def replace(draft, target, real=Path.replace):
        if target.name == "page.html":
            raise PermissionError(13, "Access is denied")
        return real(draft, target)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(RobustgramError, match=r"Close it there.*saved instead in .*rescued"):
        robustgram.report(model, "page.html")
    assert "<html" in next(tmp_path.glob("rescued-*")).read_text("utf-8")


def test_no_wait_for_a_thread_is_without_a_limit(monkeypatch):
    """On Windows, Ctrl-C does not end such a wait."""
    limits, real = [], threading.Condition.wait

    def wait(self, timeout=None):
        if threading.current_thread() is threading.main_thread():
            limits.append(timeout)
        return real(self, timeout)

    with Team(1) as team:
        assert isinstance(team.start(int), Future)  # starting a thread waits too, for a moment
        monkeypatch.setattr(threading.Condition, "wait", wait)
        team.run(lambda: time.sleep(0.05))
        list(team.map(time.sleep, [0.05]))
        monkeypatch.undo()
    assert limits
    assert None not in limits


def test_ctrl_c_in_a_finaliser_ends_the_run(corpus_file, tmp_path):
    interrupted = "import robustgram.cli.app as home\nclass Late:\n"
    interrupted += "  def __del__(self): raise KeyboardInterrupt\n"
    interrupted += "real = home.app\nhome.app = lambda **given: [bool(Late()), real(**given)]"
    done = run_after(interrupted, "train", corpus_file, "-o", tmp_path / "m")
    assert (done.returncode, list(tmp_path.iterdir())) == (130, [])


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
def test_more_archives_than_open_files(tmp_path):
    import tarfile

    for number in range(300):
        with zipfile.ZipFile(tmp_path / f"{number}.zip", "w") as archive:
            archive.writestr("a.txt", f"word {number}")
        with tarfile.open(tmp_path / f"{number}.tar", "w") as archive:
            archive.add(__file__, "a.txt")
    few = "import resource, robustgram.text.archives as own\nown.MOST_BYTES_IN_MEMORY = 0\n"
    few += "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))"
    done = run_after(few, "tokens", tmp_path, "--json")
    assert b'"documents": 600' in done.stdout


def test_the_vectors_stay_the_same_where_blas_cannot_be_limited(corpus_file, tmp_path):
    """Apple's Accelerate ignores threadpoolctl, so it has as many threads for any --threads."""
    ignored = "import contextlib, threadpoolctl\n"
    ignored += (
        "threadpoolctl.ThreadpoolController.limit = lambda *_, **__: contextlib.nullcontext()"
    )
    several = os.environ | {"OPENBLAS_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
    for threads in "13":
        flags = "-o", tmp_path / threads, "--threads", threads, "--epochs", 2, "--sample", 0
        assert run_after(ignored, "train", corpus_file, *flags, env=several).returncode == 0
    first, second = (robustgram.load(tmp_path / threads).vectors for threads in "13")
    assert first.tobytes() == second.tobytes()


def test_the_readme_names_the_python_that_an_intel_macs_numba_has():
    assert "numba<0.63; sys_platform == 'darwin'" in (ROOT / "pyproject.toml").read_text("utf-8")
    assert "Intel Mac, use 3.11 to 3.13" in (ROOT / "README.md").read_text("utf-8")
