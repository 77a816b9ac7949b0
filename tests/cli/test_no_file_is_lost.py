"""No output of any command replaces an input, a source text, or a user's edited file."""

import csv
import random
import shutil
import sys

import pytest
import typer

import robustgram
from robustgram import RobustgramError
from robustgram.cli.app import app

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
QUICK = "--dim 4 --epochs 1 --shrink 0.1 --tie 0.1 -q"
ASKED = "s.study --by year --step 20 --words cat"
# Each flag that writes a file: a command line with {} for the file, and an ending that it accepts.
WRITERS = {
    ("train", "output"): (f"train texts {QUICK} -o {{}}", ".model"),
    ("update", "output"): ("update m.model texts --epochs 1 -q -o {}", ".model"),
    ("tune", "output"): (f"tune texts --try lr=0.05 --folds 2 {QUICK} -o {{}}", ".model"),
    ("tune", "plot"): (f"tune texts --try lr=0.05 --folds 2 {QUICK} --plot {{}}", ".pdf"),
    ("demo", "output"): ("demo -o {}", ""),
    ("study", "output"): ("study texts --metadata meta.csv --model m.model -o {}", ".study"),
    ("encode", "output"): ("encode texts -o {}", ".corpus"),
    ("tokens", "output"): ("tokens s.study -o {}", ".txt"),
    ("count", "output"): ("count s.study -o {}", ".npz"),
    ("variants", "output"): ("variants s.study -o {}", ".csv"),
    ("export", "output"): ("export m.model -o {}", ".csv"),
    ("report", "output"): ("report m.model -o {}", ".html"),
    ("frequency", "plot"): (f"frequency {ASKED} --plot {{}}", ".png"),
    ("keywords", "plot"): ("keywords s.study --by year --step 20 --plot {}", ".svg"),
    ("collocates", "plot"): (f"collocates {ASKED} --plot {{}}", ".pdf"),
    ("score", "plot"): ("score s.study --towards cat --by year --step 20 --plot {}", ".png"),
    ("score", "documents"): ("score s.study --towards cat --documents {}", ".csv"),
    ("trace", "plot"): (f"trace {ASKED} --against dog --plot {{}}", ".pdf"),
    ("compare", "plot"): (f"compare {ASKED} --plot {{}}", ".png"),
    ("senses", "plot"): (f"senses {ASKED} --kinds 2 --plot {{}}", ".svg"),
    ("senses", "uses"): (f"senses {ASKED} --kinds 2 --uses {{}}", ".csv"),
    ("senses", "save_labels"): (f"senses {ASKED} --kinds 2 --save-labels {{}}", ".csv"),
    ("regress", "save_vectors"): (
        "regress s.study --formula year --words cat --save-vectors {}",
        ".txt",
    ),
}
FOLDERS = {("stability", "save_models"), ("demo", "save_corpus"), ("reproduce", "output")}
USERS_FILES = ["meta.csv", "texts/00.txt", "texts/letter.html", "notes.txt", "scan.pdf", "scan.png"]
USERS_FILES += ["drawing.svg", "notes.html", "notes.csv", "README", "link.txt"]


@pytest.fixture(scope="module")
def made(tmp_path_factory, topics, model_file):
    folder, draw = tmp_path_factory.mktemp("work"), random.Random(0)
    (folder / "texts").mkdir()
    for at in range(40):
        lines = (" ".join(draw.choices(draw.choice(topics), k=12)) for _ in range(8))
        (folder / f"texts/{at:02}.txt").write_text("\n".join(lines), "utf-8")
    rows = [("file", "year"), *((f"{at:02}.txt", 1900 + at) for at in range(40))]
    with (folder / "meta.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    for name in USERS_FILES[2:-1]:
        (folder / name).write_text("<p>the cat and the dog</p>")
    shutil.copy(model_file, folder / "m.model")
    robustgram.study(
        folder / "texts", folder / "s.study", metadata=folder / "meta.csv", model=model_file
    )
    return folder


@pytest.fixture
def run(made, tmp_path, monkeypatch):
    """Run a command line in a copy of the folder."""
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "work"))
    if sys.platform != "win32":
        (tmp_path / "work/link.txt").symlink_to("texts/01.txt")
    command = typer.main.get_command(app)
    return lambda line: command.main(line.split(), standalone_mode=False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_flag_that_writes_is_tried():
    commands = typer.main.get_command(app).commands.items()
    names = {(name, p.name) for name, command in commands for p in command.params}
    writing = {
        n
        for n in names
        if n[1] in ("output", "plot", "uses", "documents") or n[1].startswith("save")
    }
    assert writing == WRITERS.keys() | FOLDERS


@pytest.mark.parametrize("writer", WRITERS)
def test_no_output_replaces_a_file_of_the_users(run, tmp_path, writer):
    line, ending = WRITERS[writer]
    before = contents(tmp_path)
    others = [
        name for name in ("m.model", "s.study") if name in line or ending not in name or not ending
    ]
    others = [name for name in others if (writer, name) != (("demo", "output"), "m.model")]
    for name in USERS_FILES + others:
        if (tmp_path / "work" / name).exists():
            with pytest.raises(RobustgramError, match=r"would be lost|must end in|exists|\.npz"):
                run(line.format(name))
    assert contents(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "writer", sorted(WRITERS.keys() - {("demo", "output"), ("senses", "save_labels")})
)
def test_a_command_can_be_run_again_until_its_table_is_edited(run, tmp_path, writer):
    line, ending = WRITERS[writer]
    path = tmp_path / f"work/new{ending}"
    for _ in range(2):
        run(line.format(path.name))
    assert path.stat().st_size
    if ending in (".csv", ".txt"):
        path.write_bytes(path.read_bytes()[:-2] + b"?\n")
        with pytest.raises(RobustgramError, match="not an unedited"):
            run(line.format(path.name))


def test_an_earlier_output_is_safe_once_it_is_a_source(run):
    run("tokens texts -o all.txt")
    run("study all.txt --model m.model -o all.study")
    run("export m.model -o v.vec")
    lines = "tokens all.txt -o all.txt", "tokens all.study -o all.txt", "export v.vec -o v.vec"
    for line in (*lines, "train texts --init m.model -o m.model", "study s.study -o s.study"):
        with pytest.raises(RobustgramError, match="is an input"):
            run(line)


def test_two_outputs_cannot_share_a_name(run):
    with pytest.raises(RobustgramError, match="both name"):
        run(f"senses {ASKED} --uses new.csv --save-labels ./new.csv")


def test_the_library_is_guarded_too(run, tmp_path):
    study = robustgram.Study("s.study")
    (tmp_path / "work/v_metadata.tsv").write_text("mine")
    (tmp_path / "work/config.json").write_text("mine")
    before = contents(tmp_path)
    for write in (
        lambda: study.save("meta.csv"),
        lambda: study.model.save("s.study"),
        lambda: study.model.export("texts/00.txt"),
        lambda: study.model.export("v.tsv"),
        lambda: study.model.export(".", "model2vec"),
        lambda: study.model.save_word2vec_format("new.vec", "notes.txt"),
        lambda: study.senses("cat", uses="meta.csv"),
        lambda: study.regress("cat", formula="year").save_vectors("texts/00.txt"),
        lambda: study.report("texts/letter.html", by="year", step=20),
        lambda: robustgram.encode("texts", "meta.csv"),
    ):
        with pytest.raises(RobustgramError, match="would be lost"):
            write()
    assert contents(tmp_path) == before
