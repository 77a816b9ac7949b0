"""A finished run is saved whatever becomes of the streams, the plot or the destination."""

import errno
import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.cli.train import train
from robustgram.cli.tune import tune
from robustgram.formats import destination, output_kinds
from robustgram.runtime.progress import Progress
from robustgram.training.train import Trainer

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs a shell and /dev/full")


def shell(line, folder):
    line = line.replace("robustgram", f"'{sys.executable}' -m robustgram")
    run = ["bash", "-o", "pipefail", "-c", line]
    return subprocess.run(run, cwd=folder, capture_output=True, text=True)


@linux
@pytest.mark.slow
@pytest.mark.parametrize("streams", ["2>&1 | true", "2>/dev/full", ">&- 2>&-"])
def test_the_model_is_saved_whatever_becomes_of_the_messages(corpus_file, tmp_path, streams):
    assert shell(f"robustgram train {corpus_file} -o m --dim 4 {streams}", tmp_path).returncode == 0
    assert "king" in robustgram.load(tmp_path / "m")


@linux
@pytest.mark.slow
def test_lost_results_are_an_error_unless_their_reader_left(model_file, tmp_path):
    full = shell(f"robustgram similar {model_file} king >/dev/full", tmp_path)
    assert (full.returncode, full.stderr.count("\n")) == (1, 1)
    assert "Cannot print the results: No space" in full.stderr
    left = shell(f"robustgram similar {model_file} king --csv | true", tmp_path)
    assert (left.returncode, left.stderr) == (0, "")


def test_progress_in_python_outlives_its_stream(monkeypatch, tmp_path):
    with (tmp_path / "log").open("w") as stream:
        monkeypatch.setattr(sys, "stderr", stream)
        progress = Progress(True)
        progress.say("a\x1b[2J")
    progress.say("b")
    assert (tmp_path / "log").read_text() == "a\\x1b[2J\n"


@pytest.fixture
def vanishing(tmp_path, monkeypatch):
    """A folder that goes away as soon as any training ends."""
    (folder := tmp_path / "drive").mkdir()
    monkeypatch.chdir(tmp_path)
    run = Trainer.__call__

    def run_and_remove(*given, **named):
        if folder.exists():
            folder.rmdir()
        return run(*given, **named)

    monkeypatch.setattr(Trainer, "__call__", run_and_remove)
    return folder


def test_a_model_whose_destination_failed_is_saved_elsewhere(corpus_file, vanishing):
    with pytest.raises(RobustgramError, match=r"Cannot write.*saved instead in") as caught:
        train([corpus_file], vanishing / "m", quiet=True, dim=4)
    assert "king" in robustgram.load(caught.value.args[0].rpartition(" in ")[2])


def test_a_search_keeps_its_table_and_plot_too(corpus_file, vanishing, capsys):
    plan = {"method": "sg", "epochs": 1, "folds": 2, "plot": Path("p.svg"), "quiet": True}
    with pytest.raises(RobustgramError, match="saved instead in"):
        tune([corpus_file], ["dim=2,3"], output=vanishing / "m", **plan)
    assert "gain" in capsys.readouterr().out.splitlines()[0]
    assert Path("p.svg").exists()


def test_a_drive_without_modes_or_syncing_is_written_to(model, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    for name in ("chmod", "fsync"):
        monkeypatch.setattr(os, name, refuse)
    for _ in range(2):
        model.save(tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_drafts_are_not_private_and_a_refusal_is_final(tmp_path, monkeypatch):
    """On Windows a private folder's files stay private, and `tempfile` retries a refusal."""
    modes = []

    def refuse(path, mode):
        modes.append(mode)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(RobustgramError, match="Access is denied"):
        destination.check(tmp_path / "m", output_kinds.MODEL)
    assert modes == [0o777]


def test_a_compressed_file_holds_its_own_name(model, tmp_path):
    model.export(tmp_path / "vectors.txt.gz")
    packed = (tmp_path / "vectors.txt.gz").read_bytes()
    assert packed[10:].startswith(b"vectors.txt\0")
    assert gzip.decompress(packed).startswith(b"18 13\n")
