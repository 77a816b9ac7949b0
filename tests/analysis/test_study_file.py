"""A study gives what its texts give, and its file is whole or refused."""

import csv
import json
import random
import shutil
import warnings

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis import saving
from robustgram.analysis.study import data
from robustgram.formats import study_file
from robustgram.runtime import checked, spool

pytestmark = pytest.mark.slow
TRAINING = {"dim": 8, "epochs": 2, "shrink": 0.3, "tie": 0.1}
QUESTIONS = {
    "trace": {"words": ["a1", "c*"], "by": "year", "step": 25, "against": "b2"},
    "compare": {"by": "party", "control": "year", "cluster": "author", "reasons": True},
    "regress": {"words": ["a1", "g1"], "formula": "party + year"},
    "concordance": {"word": "a1", "near": "a2", "by": "party", "top": 5},
    "frequency": {"words": ["a1", "a1 a0"], "by": "year", "step": 25},
    "keywords": {"by": "party", "control": "year", "cluster": "author"},
    "collocates": {"words": ["a1", "c*"], "by": "party"},
    "score": {"towards": ["a1", "a2"], "by": "year", "step": 10},
    "search": {"text": "a1 b2"},
}
NEED_NO_MODEL = "concordance", "frequency", "keywords", "collocates"


@pytest.fixture(scope="module")
def letters(made_up, tmp_path_factory):
    """Files with a table. One party swaps some words, and a few letters are copies."""
    folder, texts = tmp_path_factory.mktemp("letters"), made_up.documents(0, 120)
    texts = [made_up.swapped([text])[0] if at % 2 else text for at, text in enumerate(texts)]
    texts[100:104] = texts[3:7]
    (folder / "texts").mkdir()
    rows = [(f"{at:03}", 1900 + at * 7 % 100, "DR"[at % 2], at // 3) for at in range(120)]
    for (name, *_), text in zip(rows, texts, strict=True):
        (folder / f"texts/{name}.txt").write_text(f"“{text.title()}.”\n", "utf-8")
    with (folder / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", "year", "party", "author"), *rows])
    return folder / "texts", {"metadata": folder / "table.csv"}


@pytest.fixture(scope="module")
def saved(letters, made_up):
    texts, reading = letters
    robustgram.study(texts, path := texts.with_name("a.study"), model=made_up.model, **reading)
    return path


@pytest.mark.parametrize("where", [None, ["year=..1930", "year=1960.."]])
@pytest.mark.parametrize("question", QUESTIONS)
def test_it_gives_the_figures_of_its_texts(letters, saved, made_up, question, where):
    (texts, reading), asked = letters, QUESTIONS[question] | {"where": where}
    model = {} if question in NEED_NO_MODEL else {"model": made_up.model}
    expected = getattr(robustgram, question)(texts, **asked, **reading, **model).to_dicts()
    assert len(expected) > 3
    assert getattr(robustgram, question)(saved, **asked).to_dicts() == expected
    for study in (robustgram.Study(saved), robustgram.Study(texts, model=made_up.model, **reading)):
        for _ in range(2):  # the second time from what the first has kept
            assert getattr(study, question)(**asked).to_dicts() == expected


def test_one_question_leaves_no_trace_in_the_next(saved):
    study, plans = robustgram.Study(saved), [{}, {"cluster": "author"}, {"drift": "keep"}]
    plans += [{"where": "party=D"}, {"where": "party=R"}, {"min_count": 40}, {"drop_top": 3}, {}]
    for plan in plans:
        asked = {"words": "a1", "by": "year", "step": 50, "against": "a9", **plan}
        assert study.trace(**asked) == robustgram.trace(saved, **asked)


def test_its_own_model_is_the_one_that_the_texts_would_get(letters, tmp_path):
    (texts, reading), asked = letters, QUESTIONS["trace"]
    study = robustgram.study(texts, tmp_path / "s", min_count=20, **TRAINING, **reading)
    assert study.trace(**asked) == robustgram.trace(
        texts, **asked, min_count=20, **TRAINING, **reading
    )
    other = TRAINING | {"dim": 6, "min_count": 20}
    assert study.trace(**asked, dim=6) == robustgram.trace(texts, **asked, **other, **reading)
    part = asked | {"where": "party=D"}
    assert study.trace(**part) == robustgram.trace(
        texts, **part, model=tmp_path / "s", min_count=20, **reading
    )
    assert np.array_equal(robustgram.load(tmp_path / "s").vectors, study.model.vectors)


@pytest.mark.parametrize("where", [None, "party=R"])
def test_other_commands_take_it_for_the_texts(letters, saved, made_up, command, where):
    texts, reading = letters
    for call in (
        lambda source, **more: robustgram.train(source, **TRAINING, **more).vectors,
        lambda source, **more: robustgram.count(source, by="document", **more).matrix.toarray(),
        lambda source, **more: robustgram.update(made_up.model, source, epochs=1, **more).vectors,
    ):
        expected = call(texts, where=where, **reading)
        assert np.array_equal(call(saved, where=where), expected)
        assert np.array_equal(call(robustgram.Study(saved), where=where), expected)
    flags = ["--json", *(["--where", where] if where else [])]
    found, expected = (
        json.loads(command("tokens", *source, *flags).stdout)
        for source in ([saved], [texts, "--metadata", reading["metadata"]])
    )
    assert (found["sample"], found["documents"]) == (expected["sample"], expected["documents"])


def test_it_needs_no_other_file_and_tells_if_the_texts_change(letters, made_up, command, tmp_path):
    texts = shutil.copytree(letters[0], tmp_path / "texts")
    made_up.model.save(tmp_path / "m")
    flags = "--metadata", letters[1]["metadata"], "--model", "m"
    command("study", "texts", "-o", "texts/s.study", *flags, cwd=tmp_path)
    done = command("info", texts / "s.study")
    assert (done.stderr, "unchanged" in done.stdout, "column party" in done.stdout) == ("", 1, 1)
    (texts / "007.txt").write_text((texts / "007.txt").read_text("utf-8").swapcase(), "utf-8")
    (texts / "008.txt").rename(texts / "008b.txt")
    with pytest.warns(RobustgramWarning, match="1 file changed.*007.*1 file new.*1 file gone"):
        assert robustgram.Study(texts / "s.study").info()["texts"] == "changed"
    (texts / "s.study").rename(tmp_path / "s.study")
    shutil.rmtree(texts)
    (tmp_path / "m").unlink()
    page = "--by", "party", "--passages", "-o", "page.html"
    assert "quotes the texts" in command("report", "s.study", *page, cwd=tmp_path).stderr
    assert str(tmp_path) not in (tmp_path / "page.html").read_text("utf-8")
    assert "A1" in command("concordance", "s.study", "a1", cwd=tmp_path).stdout


def test_without_the_written_text_passages_are_tokens(saved, tmp_path):
    robustgram.study(saved, path := tmp_path / "bare.study", tokens_only=True, where="party=D")
    assert ("“".encode() in saved.read_bytes(), "“A".encode() in path.read_bytes()) == (1, 0)
    with pytest.warns(RobustgramWarning, match="lacks the text as written"):
        found = robustgram.concordance(path, "a1", width=200)
    written = robustgram.concordance(saved, "a1", width=200, where="party=D")
    assert [(p.file, p.line, p.left + p.match + p.right) for p in found] == [
        (p.file, p.line, (p.left + p.match + p.right).lower().strip("“.”")) for p in written
    ]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"keep_case": True}, "--keep-case cannot change.*robustgram study"),
        ({"dim": 5}, "Nothing is trained.*--dim"),
        ({"by": "yaer"}, "no column named 'yaer'.*'year'"),
        ({"where": "party=X"}, "No document matches.*'D', 'R'"),
    ],
)
def test_what_a_study_cannot_do_is_refused(saved, asked, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.trace(saved, **{"words": "a1", "by": "year"} | asked)


def test_damage_anywhere_is_an_error_and_never_another_answer(saved):
    def answers(path):
        study = robustgram.Study(path)
        return study.trace(**QUESTIONS["trace"]), study.concordance("a1"), study.model["a1"][0]

    whole, expected, draw = saved.read_bytes(), answers(saved), random.Random(0)
    header = 8 + int.from_bytes(whole[:8], "little")
    places = [0, 20, *draw.sample(range(header - 8), 25), *draw.sample(range(len(whole)), 25)]
    spoilt = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in places]
    unnoticed = 0
    for number, content in enumerate([*spoilt, whole[:-1], whole[:100], b""]):
        (path := saved.with_name(f"{number}.study")).write_bytes(content)
        try:
            assert answers(path) == expected
            robustgram.Study(path).info()
            unnoticed += 1
        except RobustgramError as error:
            assert "a study that is truncated or damaged" in str(error)
    assert unnoticed <= 10  # the header's spare checksums, which nothing reads


def test_a_later_format_is_refused_and_older_derived_arrays_are_made_anew(
    saved, tmp_path, monkeypatch
):
    expected = robustgram.trace(saved, **QUESTIONS["trace"])
    monkeypatch.setattr(data, "STORED_PARTS_VERSION", data.STORED_PARTS_VERSION + 1)
    monkeypatch.setattr(
        data, "build_index", lambda corpus, real=data.build_index: calls.append(1) or real(corpus)
    )
    calls = []
    assert (robustgram.trace(saved, **QUESTIONS["trace"]), calls) == (expected, [1])
    monkeypatch.setattr(study_file, "FORMAT", 0)
    with pytest.raises(RobustgramError, match="later release"):
        robustgram.Study(saved)


def test_a_stopped_build_goes_on(letters, tmp_path, monkeypatch, capsys):
    (texts, reading), path = letters, tmp_path / "s.study"
    plan = {**TRAINING, **reading, "checkpoint_every": 1e-9, "progress": True}
    expected = robustgram.study(texts, tmp_path / "whole", **plan).model.vectors

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(saving, "save_study", stop)
        robustgram.study(texts, path, **plan)
    assert not path.exists()
    capsys.readouterr()
    assert np.array_equal(robustgram.study(texts, path, **plan).model.vectors, expected)
    told = capsys.readouterr().err
    assert ("texts need not be read again" in told, "in epoch" in told, "Read " in told) == (
        1,
        1,
        0,
    )
    assert sorted(own.name for own in tmp_path.iterdir()) == ["s.study", "whole"]


def test_a_build_on_disk_in_small_blocks_is_the_same(letters, saved, made_up, monkeypatch):
    again = saved.with_name("again.study")
    for name, value in {"MEMORY_BYTES": 512, "BLOCK": 1001, "_LARGE_FILE_BYTES": 0}.items():
        monkeypatch.setattr(spool, name, value)
    monkeypatch.setattr("robustgram.analysis.study.index._OFFSETS_PER_PASS", 1)
    robustgram.study(letters[0], again, model=made_up.model, **letters[1])
    assert again.read_bytes() == saved.read_bytes()
    assert robustgram.trace(again, **QUESTIONS["trace"])[0].count > 0


@pytest.mark.parametrize("seed", range(5))
def test_only_the_pages_that_are_read_are_checked(seed):
    draw = np.random.default_rng(seed)
    array = draw.integers(256, size=draw.integers(40_000, 90_000)).astype(np.uint8)
    sums, at = checked.checksums(array), draw.integers(len(array))
    array[at] += 1
    for start, stop in np.sort(draw.integers(len(array), size=(20, 2))):
        lazy = checked.Checked(array, sums, "spoilt")
        if start >> 14 <= at >> 14 <= (stop - 1) >> 14:
            with pytest.raises(RobustgramError, match="spoilt"):
                lazy[start:stop]
        else:
            assert np.array_equal(lazy[start:stop], array[start:stop])


def test_uses_are_a_table_of_passages_columns_and_vectors(saved):
    study = robustgram.Study(saved)
    uses, passages = study.uses("a1"), study.concordance("a1")
    assert [(u.file, u.line, u.passage[u.start : u.stop]) for u in uses] == [
        (p.file, p.line, "A1") for p in passages
    ]
    frame = uses.to_pandas()
    assert frame.filter(regex=r"^v\d").to_numpy().tolist() == uses.vectors.tolist()
    assert (frame["year"].dtype.kind, frame["name"][0][0], set(frame["party"])) == (
        "i",
        "0",
        {*"DR"},
    )
    # The copies in rows 101 to 104 have the earlier years, so they are the originals.
    assert {use.document for use in study.uses("h*") if use.repeated} == {4, 5, 6, 7}
    sides = [uses.vectors[frame["party"] == party].mean(axis=0) for party in "DR"]
    assert sides[0] @ sides[1] < 0.2 * sides[0] @ sides[0]
    assert len(study.uses("a1", where="party=D")) == (frame["party"] == "D").sum()


def topic_counts(passages, spans):
    assert all(
        text[a:b][0].isupper() and text[a:b].isalnum()
        for text, (a, b) in zip(passages, spans, strict=True)
    )
    around = [text[:a] + text[b:] for text, (a, b) in zip(passages, spans, strict=True)]
    return [[text.count(topic) for topic in "ABCDEFGH"] for text in around]


def test_a_users_function_is_the_embedder(saved):
    study, own = robustgram.Study(saved), {"embedder": topic_counts}
    assert study.uses("g1", **own).vectors.tolist()[0][6] > 5
    found = study.compare(by="party", words=["a1", "c7", "g1", "h2"], **own).changes
    assert {row.word for row in found if row.q < 0.01} == {"a1", "c7"}
    (first,) = (row for row in found if row.word == "a1")
    assert (first.neighbours_a[0][0], first.neighbours_b[0][0]) == ("a", "b")
    (row,) = study.regress("a1", formula="party", cluster="author", **own)
    assert (row.significant, row.low > 0.5) == (True, True)
    points = study.trace("a1", by="party", against="a5", **own)
    assert points[0].low > points[1].high


@pytest.mark.parametrize(
    ("embedder", "message"),
    [
        (lambda texts, _: np.ones((2, 3)), "shape is .2, 3.*a row for each passage"),
        (lambda texts, _: np.full((len(texts), 3), np.nan), "not finite for"),
        (lambda texts, _: texts, "no matrix of numbers"),
        ("bert", "must be a function"),
    ],
)
def test_an_embedder_that_is_wrong_is_told_so(saved, embedder, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.Study(saved).uses("a1", embedder=embedder)


def test_firm_neighbours_come_back_in_another_sample(made_up):
    def listed(seed, size):
        with warnings.catch_warnings(action="ignore"):
            sides = made_up.documents(seed, size), made_up.documents(seed + 1, size)
            return {
                row.word: row for row in robustgram.compare(*sides, model=made_up.model).changes
            }

    shares = []
    for size in (20, 400):
        first, second = listed(0, size), listed(2, size)
        both = [(row, second[word]) for word, row in first.items() if word in second]
        back = [(w in a.firm_a, w in b.neighbours_a) for a, b in both for w in a.neighbours_a]
        firm, again = np.array(back).T
        shares.append(firm.mean())
    assert shares[0] < shares[1] - 0.1
    assert again[firm].mean() > 0.8 > again[~firm].mean()


def test_tokens_and_study_show_the_columns_that_they_found(made_up, command, tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for number, text in enumerate(made_up.documents(0, 4)):
        (folder / f"{1860 + number}-Ford-{number % 2}.txt").write_text(text)
    made_up.model.save(tmp_path / "m")
    names = "--names", "{year}-{author}"

    shown = " ".join(command("tokens", folder, *names).stdout.split())
    assert "column author 2 values, such as Ford-0, Ford-1" in shown
    facts = json.loads(command("tokens", folder, "--names", "{year}-{author}-*", "--json").stdout)
    assert facts["columns"]["author"] == {"values": 1, "first": ["Ford"]}
    done = command("study", folder, *names, "--model", tmp_path / "m", "-o", tmp_path / "s.study")
    assert "The column author has 2 values, such as Ford-0, Ford-1." in done.stderr
