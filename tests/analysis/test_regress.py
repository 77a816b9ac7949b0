import csv
import gzip
import json
import re

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.formats.matrix_file import read_square

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def speeches(made_up):
    """a1 changes with the party, c1 with age, and e1 only where party and sex are alike."""
    random, texts = np.random.default_rng(0), made_up.documents(0, 300)
    party, sex, age = *random.integers(2, size=(2, 300)), random.integers(20, 80, 300)
    changes = {"a1 b1": party, "c1 d1": random.random(300) < (age - 20) / 60, "e1 f1": party == sex}
    for pair, wanted in changes.items():
        swaps = dict([pair.split(), pair.split()[::-1]])
        texts = [
            made_up.swapped([t], swaps)[0] if on else t for t, on in zip(texts, wanted, strict=True)
        ]
    columns = {"party": np.array(["D", "R"])[party], "sex": np.array(["F", "M"])[sex], "age": age}
    columns |= {"bench": np.array(["left", "right"])[party], "home town": [*"xyz"] * 100}
    return made_up.table(**columns, author=np.arange(300) // 5, series="x" * 300, text=texts)


@pytest.mark.parametrize("cluster", [None, "author"])
def test_each_term_finds_its_own_word(made_up, speeches, cluster):
    plan = {"formula": "party * sex + age", "cluster": cluster, "model": made_up.model}
    found = {
        (r.word, r.term): r
        for r in robustgram.regress(speeches, words=["a1", "c1", "e1", "g1"], **plan)
    }
    assert len(found) == 16
    sure = {key for key, row in found.items() if row.q < 0.01}
    assert sure == {("a1", "party"), ("c1", "age"), ("e1", "party:sex")}
    assert all(0 <= row.low <= row.effect <= row.high <= 2 for row in found.values())
    topics = {
        key: {level: near[0][0] for level, near in found[key].neighbours.items()} for key in sure
    }
    assert topics["a1", "party"] == {"D": "a", "R": "b"}
    assert topics["c1", "age"] == {"27": "c", "73": "d"}
    assert topics["e1", "party:sex"] == {"D, F": "f", "D, M": "e", "R, F": "e", "R, M": "f"}
    assert made_up.model.most_similar(found["a1", "party"].vectors["R"])[0][0][0] == "b"


def test_two_levels_give_what_compare_gives(made_up, speeches):
    plan = {"words": ["a1", "g1"], "cluster": "author", "model": made_up.model}
    compared = robustgram.compare(speeches, by="party", control="age", **plan).changes
    rows = robustgram.regress(speeches, formula="party + age", **plan)
    for change, row in zip(compared, rows[::2], strict=True):
        expected = change.effect, change.low, change.high, change.p
        assert (row.effect, row.low, row.high, row.p) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("formula", "levels"),
    [
        ("C(age > 49)", ["False", "True"]),
        ("np.log(age)", ["3.296", "4.29"]),
        ("bs(age, df=3)", ["27", "42", "57", "73"]),
        ("AGE + `home town`", ["27", "73"]),
    ],
)
def test_a_term_may_be_a_function_of_a_column(made_up, speeches, formula, levels):
    row = robustgram.regress(speeches, formula=formula, words="c1", model=made_up.model)[0]
    assert (list(row.neighbours), row.significant) == (levels, True)


def test_the_command_prints_and_saves(made_up, speeches, command, tmp_path):
    made_up.model.save(model := tmp_path / "m")
    line = "regress", speeches, "--formula", "party + age", "--model", model
    rows = json.loads(command(*line, "--json", "--top", 4).stdout)
    assert {row["word"] for row in rows} == {"a1", "b1", "c1", "d1"}
    assert list(rows[0])[:7] == ["word", "term", "effect", "low", "high", "p", "q"]
    done = command(*line, "--words", "a1", "--csv", "--save-vectors", tmp_path / "v.txt")
    assert next(csv.DictReader(done.stdout.splitlines()))["neighbours"].startswith("D: a")
    saved = robustgram.load(tmp_path / "v.txt")
    assert list(saved) == ["a1:party=D", "a1:party=R", "a1:age=27", "a1:age=73"]
    assert re.search(r"a1 +party .* 0\.000\d", command(*line, "--words", "a1").stdout)


def test_a_word_that_is_too_rare_keeps_its_rows(made_up):
    texts = [f"{text} {'once' * (at < 4)}" for at, text in enumerate(made_up.documents(0, 40))]
    path = made_up.table(side=[*"ab"] * 20, text=texts)
    with pytest.warns(RobustgramWarning, match="terms are too rare to judge: 'once: side'"):
        found = robustgram.regress(path, formula="side", words=["once", "a0"], model=made_up.model)
    assert [(row.note, row.q is None) for row in found] == [("too rare", True), ("", False)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"formula": "party + aeg"}, "no column named 'aeg'. Give --formula one of"),
        ({"formula": "party + bench"}, "'party' is determined by 'bench'"),
        ({"formula": "age + I(2 * age)"}, "'age' is determined by 'I\\(2 \\* age\\)'"),
        ({"formula": "party + series"}, "'series' has only the value 'x'"),
        ({"formula": "party", "cluster": "sex"}, "too few sources in 'sex': the corpus has 2"),
        ({"formula": "C(author)", "cluster": "author"}, "too few sources .* to judge 'C"),
        ({"formula": "party +"}, "Write it as in"),
        ({"formula": "a1 ~ party"}, "only what would stand to the right"),
        ({"formula": "1"}, "no column"),
        ({"formula": "np.log(age - 20)"}, "no number for some values of 'age'"),
        ({"formula": "loge(age)"}, "Check loge"),
        (
            {"formula": "party", "model": None, "transform": "A.txt"},
            "Give those vectors with --model",
        ),
    ],
)
def test_what_cannot_be_estimated_is_explained(made_up, speeches, given, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.regress(speeches, **{"words": "a1", "model": made_up.model, **given})


def test_contexts_embedder_gives_its_published_norms(data):
    folder = data / "congress"
    theirs = {"model": folder / "glove.txt.xz", "transform": folder / "transform.txt.gz"}
    plan = {"formula": "party + gender", "words": "immigration", "drift": "keep", **theirs}
    found = robustgram.regress(folder / "speeches.csv", tokenizer="whitespace", **plan)
    assert [row.squared_norm for row in found] == pytest.approx([10.139940, 6.908761], abs=5e-5)
    assert found[0].count == 924


@pytest.mark.parametrize(
    "text",
    [
        "1.5 -2\n3e-1 4\n",
        "\ufeff1.5, -2\r\n\r\n0.3, 4",
        '"V1" "V2"\n"1" 1.5 -2\n"2" 0.3 4\n',
        '"","V1","V2"\n"1",1.5,-2\n"2",0.3,4\n',
        "1,5;-2\n0,3;4\n;\n",
        "1,5\t-2\n0,3\t4\n",
    ],
)
def test_a_matrix_is_read_as_programs_write_it(tmp_path, text):
    (path := tmp_path / "A.gz").write_bytes(gzip.compress(text.encode()))
    np.testing.assert_allclose(read_square(path, 2), [[1.5, -2], [0.3, 4]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n", "1 lines"),
        ("1 2\n3\n", "line 2"),
        ("1 2\n3 x\n", "line 2"),
        ("1 nan\n3 4", "line 1"),
        ("1 2\n" * 3, "3 rows"),
    ],
)
def test_a_wrong_matrix_is_refused(tmp_path, text, message):
    (path := tmp_path / "A.txt").write_text(text)
    with pytest.raises(RobustgramError, match=f"A.txt.*{message}.*needs 2 rows of 2"):
        read_square(path, 2)
