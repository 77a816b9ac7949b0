"""What `report` reads, refuses and puts in the page."""

import json
import re
import warnings
from dataclasses import replace

import numpy as np
import pandas
import pytest
from typer.testing import CliRunner

import robustgram
from robustgram import RobustgramError
from robustgram.analysis.design.roles import ColumnRoles
from robustgram.analysis.results.comparison import Change
from robustgram.analysis.senses.finder import QueryFinder
from robustgram.analysis.study import training
from robustgram.analysis.study.holder import data_of
from robustgram.analysis.views.inquiry import Inquiry
from robustgram.analysis.views.passage_samples import quote_uses, random_uses
from robustgram.analysis.views.scope import Scope
from robustgram.cli.app import app
from robustgram.kernels.repulsion import repel
from robustgram.reports import page_data
from robustgram.reports.projection import faithfulness, project

CHANGE = Change("cat", 0.5, 0.9, 0.4, 0.001, 0.01, True, 9, 9, [], [], "early", "late")


def held(path):
    return json.loads(re.search(r'application/json">(.*)</script>', path.read_text("utf-8"))[1])


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_few_words_have_places_on_the_map(size):
    places = project(vectors := np.random.default_rng(0).normal(size=(size, 30)).astype("f"))
    assert places.shape == (size, 2)
    assert 0 <= places.min() <= places.max() <= 1
    assert faithfulness(vectors, places)[0] == size // 3


def test_the_kernel_of_repulsion_is_its_formula():
    points = np.random.default_rng(0).normal(size=(37, 2)).astype("f")
    differences = points[:, None] - points
    weights = 1 / (1 + (differences**2).sum(axis=2))
    forces = np.empty_like(points)
    assert repel(*points.T.copy(), forces) == pytest.approx(weights.sum() - 37, rel=1e-5)
    assert forces == pytest.approx((weights[:, :, None] ** 2 * differences).sum(axis=1), abs=1e-5)


def test_the_map_keeps_clusters_together_and_knows_how_well(size=165):
    random, labels = np.random.default_rng(0), np.arange(size) % 15
    vectors = (random.normal(size=(15, 30))[labels] + random.normal(0, 0.4, (size, 30))).astype("f")
    places = project(vectors)
    gaps = np.linalg.norm(places - places[:, None], axis=2) + 9 * np.eye(size)
    assert (labels[gaps.argmin(axis=1)] == labels).mean() > 0.95
    assert faithfulness(vectors, places)[1] > 9
    assert faithfulness(vectors, random.permutation(places))[1] < 2


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_one_command_leads_from_a_corpus_to_the_page(letters, model_file, tmp_path):
    page, flags = tmp_path / "p.html", ["--by", "year", "--step", 20, "--model", model_file]
    line = "report", letters, "-o", page, *flags, "--words", "cat", "lake", "--against", "duke"
    assert CliRunner().invoke(app, list(map(str, line)), catch_exceptions=False).exit_code == 0
    found = held(page)
    assert found["comparison"][0]["rows"][0]["word"] == "mouse"
    featured = found["featured"]
    assert list(featured)[:3] == ["cat", "lake", "mouse"]
    for word in ("cat", "lake", "mouse"):
        points = featured[word]["trace"]["traces"][0]["rows"]
        assert [(row["group"], row["against"]) for row in points] == [
            (1900, "duke"),
            (1920, "duke"),
        ]
    senses = featured["mouse"]["senses"]["kinds"]
    assert [len(senses), senses[0]["passages"]] == [8, []]
    assert [group["documents"] for group in found["grouping"]["groups"]] == [120, 120]
    assert not re.search("Mouse|passage_a", json.dumps(found))  # as the letters spell it
    assert str(tmp_path.parent) not in json.dumps(found)


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_the_page_has_what_compare_gives_with_the_same_flags(letters, tmp_path):
    flags = {"by": "year", "step": 10, "cluster": "author", "dim": 8, "sample": 0, "epochs": 3}
    robustgram.report(None, page := tmp_path / "p.html", corpus=letters, **flags)
    shown = [(row["word"], row["change"]) for row in held(page)["comparison"][0]["rows"]]
    found = robustgram.compare(letters, **flags).changes
    assert shown == [(row.word, pytest.approx(row.change, rel=1e-3)) for row in found]


def test_a_word_that_the_page_picks_itself_gets_no_warning(letters, model, tmp_path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        robustgram.report(model, tmp_path / "a.html", corpus=letters, by="year", step=1)
    assert '"note":"too few' in (tmp_path / "a.html").read_text("utf-8")
    assert not [each for each in caught if "too few uses" in str(each.message)]


def test_the_command_reads_saved_results(command, model_file, letters, tmp_path):
    printed = command("concordance", letters, "cat", "--top", 2, "--json").stdout
    (saved := tmp_path / "a=b.json").write_text(printed, "utf-16")  # as PowerShell saves it
    (tmp_path / "c.json").write_text(printed, "utf-8")
    flags = ["--concordance", saved, "--concordance", f"year=1900..={tmp_path / 'c.json'}"]
    done = command("report", model_file, "-o", page := tmp_path / "p.html", *flags, "--json")
    (made,) = json.loads(done.stdout)
    assert (made["searchable"], made["bytes"]) == (18, page.stat().st_size)
    shown = [(each["texts"], each["file"], each["total"]) for each in held(page)["concordance"]]
    assert shown == [("", "a=b.json", 2), ("year=1900..", "c.json", 2)]
    with pytest.raises(RobustgramError, match=r"c\.json is not a result of compare: row 1 has no"):
        robustgram.report(model_file, page, comparison=tmp_path / "c.json")


def test_a_comparison_is_quoted_only_if_that_is_asked_for(model, tmp_path):
    for passages in (False, True):
        rows = [replace(CHANGE, passage_a="my secret", passage_b="her secret")]
        robustgram.report(model, page := tmp_path / "p.html", comparison=rows, passages=passages)
        assert ("secret" in page.read_text("utf-8")) == passages


def test_a_cut_leaves_no_word_with_half_of_its_rows(model, tmp_path, monkeypatch):
    monkeypatch.setattr(page_data, "MOST_ROWS", 3)
    rows = [replace(CHANGE, word=word) for word in "aabb"]
    robustgram.report(model, tmp_path / "p.html", comparison=rows)
    (table,) = held(tmp_path / "p.html")["comparison"]
    assert ([row["word"] for row in table["rows"]], table["total"]) == (["a", "a"], 4)


def test_passages_are_drawn_from_each_group(tmp_path, model):
    rows = [f"{1900 + n},Use {n} of the General Welfare. It boiled." for n in range(20)]
    (table := tmp_path / "t.csv").write_text("\n".join(["year,text", *rows, ",welfare"]))
    (phrases := tmp_path / "phrases").write_text("general welfare")
    study = data_of(robustgram.Study(table, model=model, phrases=phrases))
    scope = Scope.of(study, Inquiry(ColumnRoles.of_arguments("year", 10)), QueryFinder(), True)
    words = scope.finder.find(study, ["general_welfare", "boil*"])
    drawn = [row for word in words for row in quote_uses(scope, word, random_uses(scope, word))]
    assert [(row["match"], row["group"]) for row in drawn] == [
        (match, group)
        for match in ("General Welfare", "boiled")
        for group in (1900, 1900, 1910, 1910)
    ]
    assert all((row["line"] - 2) // 10 == (row["group"] - 1900) // 10 for row in drawn)
    assert len({row["line"] for row in drawn}) > 4


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"opening_word": "qeuen"}, "not on the page. Did you mean 'queen'"),
        ({"dim": 5}, "--dim goes with --by"),
        ({"by": "year"}, "a corpus with --by"),
        ({"passages": True}, "nothing to quote"),
        ({"title": 5}, "--title takes text"),
        ({"comparison": {"a": [CHANGE], "b": [CHANGE]}}, "one comparison"),
        (
            {"comparison": [CHANGE, replace(CHANGE, q="low")]},
            "row 2 has a 'q' that is not a number",
        ),
        ({"trace": []}, "it has no rows"),
        ({"trace": {"early": pandas.DataFrame({"word": ["a", "b"]})}}, "not a list of rows"),
        ({"path": "page.txt"}, r"end in \.html"),
    ],
)
def test_bad_requests_are_refused(model, tmp_path, given, message):
    with pytest.raises(RobustgramError, match=message):
        robustgram.report(model, **{"path": tmp_path / "p.html", **given})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"by": "yaer"}, "yaer"),
        ({"opening_word": "muose"}, "Did you mean 'mouse'"),
        ({"corpus": "-", "runs": 2}, "read twice"),
        ({"runs": 1}, "--runs must be"),
        ({"trace": "trace.json"}, "--trace goes with a model alone"),
    ],
)
def test_a_corpus_is_checked_before_training(letters, tmp_path, monkeypatch, given, message):
    monkeypatch.delattr(training, "defaults")
    with pytest.raises(RobustgramError, match=message):
        robustgram.report(None, tmp_path / "p.html", **{"corpus": letters, "by": "year", **given})


@pytest.mark.filterwarnings("ignore:The side .* is small")
def test_a_data_frame_is_a_corpus(letters, model, tmp_path):
    plan = {"corpus": pandas.read_csv(letters), "by": "year", "step": 20, "passages": True}
    robustgram.report(model, page := tmp_path / "p.html", **plan)
    first = held(page)["featured"]["mouse"]["verdict"]["passages"][0]
    assert (first["match"], first["group"]) == ("Mouse", 1900)
