import csv
import io
import json
import os
import signal
import subprocess
import sys

import pytest
from gensim.models import KeyedVectors

import robustgram
from robustgram.formats.spreadsheet import write_csv
from robustgram.options import OPTIONS, flag


def test_train_gives_what_the_library_gives(command, corpus_file, model, tmp_path):
    flags = ["--dim", "13", "--sample", "0", "--epochs", "5", "--threads", "1"]
    done = command("train", corpus_file, "-o", tmp_path / "m", *flags)
    assert (robustgram.load(tmp_path / "m").vectors == model.vectors).all()
    assert done.stdout == ""
    assert all(part in done.stderr for part in ("words/s", "loss", "left"))
    assert not set("\x1b\r") & set(done.stderr)
    assert command("train", corpus_file, "-o", tmp_path / "m", "-q", "--no-center").stderr == ""
    assert robustgram.load(tmp_path / "m").options["center"] is False


def test_help_lists_every_option(command):
    shown = command("train", "--help", env={**os.environ, "COLUMNS": "200"}).stdout
    assert all(flag(name) in shown for name in OPTIONS)


def test_queries(command, model, model_file):
    found = json.loads(
        command("similar", model_file, "King", "duke", "--minus", "cat", "--json").stdout
    )
    assert [tuple(row.values()) for row in found] == model.most_similar(["king", "duke"], ["cat"])
    printed = command("analogy", model_file, "cat", "dog", "lake", "--top", "17").stdout
    table, footnotes = printed.split("\n\n")
    assert footnotes.startswith("How to read this:\n-  Similarity runs from -1 to 1")
    expected = [
        [word, f"{cosine:.3f}"] for word, cosine in model.analogy("cat", "dog", "lake", topn=17)
    ]
    assert [line.split() for line in table.splitlines()] == [["word", "similarity"], *expected]


def test_output_is_utf8_in_any_locale(command, model_file):
    env = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert "café" in command("similar", model_file, "lake", env=env).stdout


def test_words_stay_text(command, tmp_path):
    robustgram.train([["a", "=1+1", "-ing", "\x1b[2J", "[b]x,y"]] * 9, sample=0).save(
        tmp_path / "m"
    )

    def words(*flags):
        lines = command("similar", tmp_path / "m", "a", "--csv", *flags).stdout.splitlines()
        return {row["word"] for row in csv.DictReader(lines)}

    assert words() >= {"'=1+1", "'-ing", "[b]x,y"}
    assert words("--raw") >= {"=1+1", "-ing"}
    table = command("similar", tmp_path / "m", "a").stdout
    assert "\\x1b[2J" in table
    assert "[b]x,y" in table


def test_integer_keys_can_be_typed(command, tmp_path):
    robustgram.train([[7, 30]] * 9, sample=0).save(tmp_path / "m")
    assert json.loads(command("similar", tmp_path / "m", "7", "--json").stdout)[0]["word"] == 30


def test_evaluate_export_and_info(command, model, model_file, tmp_path):
    (tmp_path / "pairs").write_text("king queen 9\ncat lake 2\nduke dog 1\nx y 3\n")
    (row,) = json.loads(command("evaluate", model_file, tmp_path / "pairs", "--json").stdout)
    assert (row["test"], row["covered"], row["total"]) == ("pairs", 3, 4)
    assert row["score"] == robustgram.evaluate(model, tmp_path / "pairs").score

    command("export", model_file, "-o", tmp_path / "v", "--format", "word2vec-binary")
    exported = KeyedVectors.load_word2vec_format(tmp_path / "v", binary=True)
    assert (exported.vectors == model.vectors).all()

    assert json.loads(command("info", model_file, "--json").stdout) == model.info()
    assert ["--dim", "13"] in map(str.split, command("info", model_file).stdout.splitlines())


@pytest.mark.parametrize("arguments", [["--help"], ["similar", "MODEL", "king"], ["info", "MODEL"]])
def test_queries_do_not_import_numba(command, model_file, arguments):
    arguments = [model_file if word == "MODEL" else word for word in arguments]
    imports = command(*arguments, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "typer" in imports
    assert "numba" not in imports
    assert "scipy" not in imports


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("train absent.txt -o earlier.model", 1, "absent.txt: there is no such file"),
        ("train empty.txt -o earlier.model", 1, "no words in empty.txt"),
        ("train picture.png -o earlier.model", 1, "picture.png, line 1: this is binary"),
        ("train latin.txt -o earlier.model", 1, "--encoding"),
        ("train . -o earlier.model", 1, "latin.txt, line 1"),
        ("train text.txt -o earlier.model --min-count 9999", 1, "vocabulary is empty: text.txt"),
        ("train column.txt -o earlier.model", 1, "no pairs"),
        ("train text.txt -o earlier.model --lr 50", 1, "--lr"),
        ("train text.txt -o earlier.model --window 0", 2, "--window must be"),
        ("train text.txt -o earlier.model --method cbow --shrink 1", 2, "does not use --shrink"),
        ("train empty.txt -o nowhere/m", 1, "Cannot write nowhere"),
        ("train text.txt -o text.txt", 1, "would be lost"),
        ("train text.txt -o .", 1, "is a folder"),
        ("similar cut.model king", 1, "cut.model is not a whole robustgram model"),
        ("similar absent king", 1, "no such file"),
        ("similar good.model kign", 1, "Did you mean 'king'"),
        ("similar good.model king --json --csv", 2, "one of"),
        ("export good.model -o good.model", 1, "would be lost"),
        ("export good.model -o new.vec --format xml", 2, "--format must be"),
        ("evaluate good.model text.txt", 1, "text.txt, line"),
    ],
)
def test_failure_is_one_message_and_loses_nothing(
    command, corpus_file, model_file, tmp_path, line, status, message
):
    files = {
        "text.txt": corpus_file.read_bytes(),
        "empty.txt": b"",
        "picture.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "latin.txt": b"caf\xe9 noir",
        "column.txt": b"a\nb\n" * 9,
        "earlier.model": b"an earlier model",
        "good.model": model_file.read_bytes(),
        "cut.model": model_file.read_bytes()[:-9],
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    done = command(*line.split(), status=status, cwd=tmp_path)
    assert done.stdout == ""
    assert done.stderr.count("Error: ") == 1
    assert message in done.stderr.splitlines()[-1]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("moment", ["Compiling", "Method"])
def test_ctrl_c_leaves_the_earlier_model(corpus_file, tmp_path, tmp_path_factory, moment):
    (tmp_path / "m.model").write_text("earlier")
    cold = (
        {"NUMBA_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))} if moment == "Compiling" else {}
    )
    with subprocess.Popen(
        [
            sys.executable,
            "-m",
            "robustgram",
            "train",
            corpus_file,
            "-o",
            "m.model",
            "--epochs",
            "999999",
        ],
        cwd=tmp_path,
        env={**os.environ, **cold},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(line.startswith(moment) for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().strip() == "Interrupted."
    assert process.returncode == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_the_demo_finds_sensible_neighbours(command, tmp_path):
    shown = command(
        "demo", "-o", tmp_path / "m", env=os.environ | {"ROBUSTGRAM_THREADS": "2"}
    ).stdout
    assert "American Presidency" in shown
    rows = {line.split()[0]: line for line in shown.splitlines() if line}
    assert "railway" in rows["railroad"]
    assert "mexican" in rows["mexico"]
    assert "liberty" in robustgram.load(tmp_path / "m")


def test_no_word_steers_the_terminal(command, tmp_path):
    words = ["\x9b2J", "a\u202eb", "\u2066c", "می\u200cرود"]
    robustgram.train([["a", *words]] * 9, sample=0).save(tmp_path / "m")
    table, as_json = (command("similar", tmp_path / "m", "a", *f).stdout for f in ([], ["--json"]))
    error = command("info", tmp_path / "\x1b[2J\u202e", status=1).stderr
    assert not set("\x1b\x9b\u202e\u2066") & set(table + as_json + error)
    assert all(shown in table for shown in ("a\\u202eb", words[3]))
    assert {row["word"] for row in json.loads(as_json)} == set(words)


def test_a_flag_given_twice_is_named(command, model_file):
    flags = "--top", 5, "--top=1", "--minus", "cat", "--minus", "dog", "--json", "--json"
    done = command("similar", model_file, "king", *flags)
    assert len(json.loads(done.stdout)) == 1
    assert done.stderr.count("Warning") == 1
    assert "--top was given 2 times" in done.stderr


def test_a_bare_carriage_return_starts_no_row():
    written = io.StringIO()
    write_csv(written, [["a\r=1+1", "b"], ["c\r\n", ""]])
    assert written.getvalue() == '"a\r=1+1",b\n"c\r\n",\n'
