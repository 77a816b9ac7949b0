import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.formats import destination
from robustgram.formats.output_kinds import ANY
from robustgram.methods import glove, window
from robustgram.training import checkpoints, load_corpus

pytestmark = pytest.mark.slow

RUN = {"dim": 6, "epochs": 3, "threads": 1}
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and size limits")


@pytest.fixture
def stopped(corpus_file, tmp_path, monkeypatch):
    """Train until so many checkpoints are written, with several in each epoch."""
    work_sizes, save = window._work_sizes, checkpoints.Checkpoint.save
    monkeypatch.setattr(window, "_work_sizes", lambda *given: replace(work_sizes(*given), chunk=20))
    monkeypatch.setattr(glove, "_CHUNK_ENTRIES", 1)
    monkeypatch.setattr(glove, "_SORTED_CHUNK_ENTRIES", 10)
    monkeypatch.setattr(checkpoints.Checkpoint, "due", lambda _: True)

    def stopped(saves, **options):
        left = iter(range(saves - 1))

        def saving(checkpointer, state):
            save(checkpointer, state)
            stopped.reached.append((len(state.losses), state.work))
            if next(left, None) is None:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(checkpoints.Checkpoint, "save", saving)
            robustgram.train(corpus_file, checkpoint=tmp_path / "state", **RUN, **options)
        return tmp_path / "state"

    stopped.reached = []  # the finished epochs and the further work, at each checkpoint
    return stopped


@pytest.mark.parametrize("saves", [1, 4, 9])
@pytest.mark.parametrize(
    "options",
    [
        {"sample": 0, "spelling": 2, "sparsity": 0.1},
        {"method": "cbow"},
        {"loss": "hierarchical"},
        {"loss": "euclidean"},
        {"method": "glove"},
        {"method": "glove", "deterministic": False},
        {"spelling": 2, "deterministic": False},
        {"init": True},
    ],
    ids=str,
)
def test_a_resumed_run_equals_a_whole_one(stopped, corpus_file, tmp_path, saves, options):
    if "init" in options:
        options = {"init": robustgram.train(corpus_file, **RUN, seed=5)}
    whole, state = robustgram.train(corpus_file, **RUN, **options), stopped(saves, **options)
    stopped(1, resume=True, **options)
    epochs = []
    resumed = robustgram.train(
        corpus_file, checkpoint=state, resume=True, on_epoch=epochs.append, **RUN, **options
    )
    assert np.array_equal(resumed.vectors, whole.vectors)
    assert (resumed.history, resumed.options) == (whole.history, whole.options)
    assert len(stopped.reached) == saves + 1
    assert stopped.reached == sorted(set(stopped.reached))
    assert [epoch.number for epoch in epochs] == [1, 2, 3][stopped.reached[-1][0] :]
    assert not list(tmp_path.iterdir())


def test_another_run_is_not_resumed(stopped, corpus_file):
    state = stopped(2)
    go_on = {"checkpoint": state, "resume": True, **RUN}
    with pytest.raises(RobustgramError, match="another --seed: 1, not 2"):
        robustgram.train(corpus_file, seed=2, **go_on)
    with pytest.raises(RobustgramError, match="other text"):
        robustgram.train(corpus_file.read_text("utf-8").splitlines()[::-1], **go_on)
    kept = state.read_bytes()
    state.write_bytes(kept[:-5])
    with pytest.raises(RobustgramError, match="not a whole checkpoint"):
        robustgram.train(corpus_file, **go_on)
    state.write_bytes(kept)
    assert robustgram.train(corpus_file, **go_on | {"threads": 2}).options["threads"] == 2
    with pytest.warns(RobustgramWarning, match="no checkpoint"):
        robustgram.train(corpus_file, **go_on)


@posix
@pytest.mark.parametrize("fault", ["SIGINT", "SIGKILL", "a full disk"])
def test_the_command_goes_on(command, corpus_file, tmp_path, fault):
    import resource

    options = {"dim": 200, "epochs": 150, "threads": 1, "sample": 0, "spelling": 0}
    flags = [part for name, value in options.items() for part in (f"--{name}", str(value))]
    line = [
        "train",
        str(corpus_file),
        "-o",
        str(tmp_path / "m"),
        *flags,
        "--checkpoint-every",
        ".01",
    ]

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    whole = robustgram.train(corpus_file, **options)
    with subprocess.Popen(
        [sys.executable, "-m", "robustgram", *line], stderr=subprocess.PIPE
    ) as run:
        while not (tmp_path / "m.checkpoint").exists() and run.poll() is None:
            time.sleep(0.005)
        run.send_signal(getattr(signal, fault, signal.SIGKILL))
    if fault == "a full disk":
        failed = command(*line[:-1], "0.2", "--resume", status=1, preexec_fn=no_room).stderr
        assert "goes on without a new checkpoint" in failed
    assert not (tmp_path / "m").exists()
    assert "Continuing from" in command(*line, "--resume").stderr
    assert np.array_equal(robustgram.load(tmp_path / "m").vectors, whole.vectors)
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@posix
def test_a_draft_that_a_killed_process_left_is_removed(tmp_path):
    program = (
        "import os, pathlib, sys; from robustgram.formats import destination, output_kinds\n"
        "path = pathlib.Path(sys.argv[1])\n"
        "with destination.replacing(path, output_kinds.ANY): os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "m"])
    assert len(list(tmp_path.iterdir())) == 1
    with (
        destination.writing(tmp_path / "m", ANY) as first,
        destination.writing(tmp_path / "m", ANY),
    ):
        first.write(b"one that is being written stays")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize("option", ["synonyms", "init"])
def test_a_changed_file_is_not_resumed(stopped, corpus_file, tmp_path, option):
    texts = {"synonyms": "cat dog\nking {}\n", "init": "cat 1 2 3 4 5 6\n{} 6 5 4 3 2 1\n"}
    (tmp_path / "f").write_text(texts[option].format("duke"))
    go_on = {"checkpoint": stopped(2, **{option: tmp_path / "f"}), "resume": True, **RUN}
    (tmp_path / "f").write_text(texts[option].format("earl"))
    with pytest.raises(RobustgramError, match=f"input of --{option} has changed"):
        robustgram.train(corpus_file, **go_on, **{option: tmp_path / "f"})


def test_stopped_runs_with_one_name_each_keep_their_own(stopped, corpus_file, tmp_path):
    state = stopped(4, seed=1)
    with pytest.warns(RobustgramWarning, match="holds another run, so this run leaves that file"):
        stopped(4, seed=2)
        robustgram.train(corpus_file, checkpoint=state, seed=3, **RUN)
    for seed in (1, 2):
        whole = robustgram.train(corpus_file, seed=seed, **RUN)
        assert len(list(tmp_path.iterdir())) == 3 - seed
        resumed = robustgram.train(corpus_file, checkpoint=state, resume=True, seed=seed, **RUN)
        assert np.array_equal(resumed.vectors, whole.vectors)
    assert not list(tmp_path.iterdir())


def test_a_run_that_is_going_on_keeps_its_checkpoint(stopped, corpus_file, tmp_path):
    def meanwhile(epoch):
        kept = (tmp_path / "state").read_bytes()
        with pytest.warns(RobustgramWarning, match="holds another run"):
            robustgram.train(corpus_file, checkpoint=tmp_path / "state", **RUN)
        with pytest.raises(RobustgramError, match="still going on"):
            robustgram.train(corpus_file, checkpoint=tmp_path / "state", resume=True, **RUN)
        assert [path.read_bytes() for path in tmp_path.iterdir()] == [kept]
        return True

    robustgram.train(corpus_file, checkpoint=tmp_path / "state", on_epoch=meanwhile, **RUN)
    stopped(1)
    with pytest.warns(RobustgramWarning, match="will be replaced"):
        robustgram.train(corpus_file, checkpoint=tmp_path / "state", **RUN)
    assert not list(tmp_path.iterdir())


def test_a_run_goes_on_with_the_vocabulary_that_an_earlier_release_chose(tmp_path, monkeypatch):
    """That of commit ff099a3 learnt from rare words in larger corpora too."""
    text, state = ["the cat saw a dog"] * 400 + ["a rare bird"] * 2, tmp_path / "state"
    plan = {"dim": 4, "epochs": 3, "sample": 0, "checkpoint": state, "checkpoint_every": 1e-9}

    def stop(epoch):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(load_corpus, "choose_vocabulary", lambda _, o, __: replace(o, learn_count=2))
        whole = robustgram.train(text, **plan)
        with pytest.raises(KeyboardInterrupt):
            robustgram.train(text, on_epoch=stop, **plan)
    assert state.exists()
    assert np.array_equal(robustgram.train(text, resume=True, **plan).vectors, whole.vectors)
