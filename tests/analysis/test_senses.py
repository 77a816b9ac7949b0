import csv
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.measurements import sense_vectors
from robustgram.analysis.queries.uses import offsets_of
from robustgram.analysis.senses import label_table
from robustgram.analysis.senses.finder import QueryFinder
from robustgram.analysis.senses.use_ids import ids_of_uses
from robustgram.analysis.statistics import kmeans
from robustgram.analysis.statistics.shares import estimate_shares
from robustgram.analysis.study.holder import data_of
from robustgram.runtime.arrays import unit
from robustgram.runtime.parallel import Team

pytestmark = pytest.mark.filterwarnings("ignore:Repeated text")


def letters(made_up, seed=0, size=120):
    """ "bank" stands in lines of topic a before 1950, and then mostly in those of b."""
    random, years = np.random.default_rng(seed), 1900 + np.arange(size) * 100 // size
    texts = []
    for year, text in zip(years, made_up.documents(seed, size), strict=True):
        topics = "a" if year < 1950 else "b" + "a" * (random.random() < 0.2)
        texts.append(re.sub(rf"(?m)^([{topics}]\d+ \w+ \w+)", r"\1 bank", text))
    return {"year": years.tolist(), "author": (np.arange(size) % 12).tolist(), "text": texts}


@pytest.fixture(scope="module")
def study(made_up):
    return robustgram.Study(made_up.table(**letters(made_up)), model=made_up.model)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({n: 0 for row in rows for n in row}), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def topic(use):
    return use["passage"][int(use["stop"]) + 1]


@pytest.fixture(scope="module")
def named(study, tmp_path_factory):
    """The file of labels after a person has named and merged the kinds, and the uses."""
    folder = tmp_path_factory.mktemp("named")
    study.senses("bank", save_labels=folder / "first.csv", uses=folder / "uses.csv")
    rows = read(folder / "first.csv")
    rows = [row | {"kind": {"a": "river", "b": "money"}[row["words"][0]]} for row in rows]
    return write(folder / "kinds.csv", rows), read(folder / "uses.csv")


def test_kinds_keep_to_one_sense_and_show_it(study, named):
    found, uses = study.senses("bank"), named[1]
    assert [row.kind for row in found] == list("12345678")
    assert [row.count for row in found] == sorted((row.count for row in found), reverse=True)
    assert sum(row.share for row in found) == pytest.approx(1)
    for row in found:
        own = [use for use in uses if use["kind"] == row.kind]
        assert (len(own), len({*map(topic, own)})) == (row.count, 1)
        assert {word[0] for word in row.words[:2]} == {topic(own[0])}
        assert (len(set(row.places)), ["[bank]" in p for p in row.passages]) == (3, [True] * 3)
    assert {use["passage"][int(use["start"]) : int(use["stop"])] for use in uses} == {"bank"}
    assert {"year", "author", "file"} <= set(uses[0])


def test_kinds_are_blind_to_groups_threads_seeds_and_order(study, made_up, named, tmp_path):
    expected = {use["use"]: use["kind"] for use in named[1]}
    backwards = {name: cells[::-1] for name, cells in letters(made_up).items()}
    other = robustgram.Study(made_up.table(**backwards), model=made_up.model)
    for source, given in (
        (study, {"by": "year", "step": 50, "threads": 3, "seed": 5}),
        (other, {}),
    ):
        source.senses("bank", uses=tmp_path / "uses.csv", **given)
        assert {use["use"]: use["kind"] for use in read(tmp_path / "uses.csv")} == expected


@pytest.mark.filterwarnings("error:constrained_layout")
def test_shares_and_the_plot_follow_the_names(study, named, tmp_path):
    found = study.senses("bank", by="year", step=50, cluster="author", labels=named[0])
    cell = {(row.kind, row.span): row for row in found}
    late = [topic(use) == "b" for use in named[1] if int(use["year"]) >= 1950]
    assert (len(found), cell["river", "1900–1949"].share) == (4, 1)
    money = cell["money", "1950–1999"]
    assert (money.count, money.share, money.documents) == (sum(late), np.mean(late), 12)
    assert cell["money", "1900–1949"].high < money.low < money.share < money.high
    found.plot(tmp_path / "shares.svg")
    ElementTree.parse(tmp_path / "shares.svg")
    assert "<!-- money -->" in (tmp_path / "shares.svg").read_text("utf-8")


def test_the_file_fixes_the_result_under_another_model_and_more_texts(made_up, named, tmp_path):
    old, new = letters(made_up), letters(made_up, 1, 40)
    texts = made_up.table(**{name: new[name] + old[name] for name in old})
    plan = {"dim": 16, "epochs": 5, "shrink": 0.3, "spelling": 0}
    robustgram.senses(texts, "bank", labels=named[0], uses=tmp_path / "uses.csv", **plan)
    uses = read(tmp_path / "uses.csv")
    assert len(uses) > len(named[1])
    assert {(topic(use), use["kind"]) for use in uses} == {("a", "river"), ("b", "money")}


def test_a_use_can_be_moved_and_the_file_saved_again(study, named, tmp_path):
    before = {row.kind: row.count for row in study.senses("bank", labels=named[0])}
    use = next(use for use in named[1] if topic(use) == "a")
    moved = {"word": "Bank", "kind": " MONEY", "use": use["use"].upper()}
    path = write(tmp_path / "kinds.csv", [moved, *read(named[0])], delimiter=";")
    for _ in range(2):
        after = {row.kind: row.count for row in study.senses("bank", labels=path, save_labels=path)}
        assert after == {"river": before["river"] - 1, "money": before["money"] + 1}
    assert len(read(path)) == 8


def test_a_row_under_a_mistyped_word_is_not_lost_in_silence(study, named, tmp_path):
    first, *rest = read(named[0])
    path = write(tmp_path / "kinds.csv", [{**first, "word": "bank."}, *rest])
    with pytest.warns(robustgram.RobustgramWarning, match=r"line 2: .* has no word 'bank\.'"):
        study.senses("bank", labels=path)


@pytest.mark.parametrize("column", ["use", "passage"])
def test_a_few_labelled_uses_start_the_kinds(study, named, tmp_path, column):
    each = ([use for use in named[1] if topic(use) == own][:3] for own in "ab")
    rows = [{"kind": f"={topic(use)}", column: use[column]} for own in each for use in own]
    study.senses("bank", labels=write(tmp_path / "few.csv", rows), uses=tmp_path / "uses.csv")
    found = {(topic(use), use["kind"]) for use in read(tmp_path / "uses.csv")}
    assert found == {("a", "'=a"), ("b", "'=b")}
    again = study.senses("bank", labels=tmp_path / "uses.csv")
    assert {row.kind for row in again} == {"=a", "=b"}


def test_where_cannot_silently_take_away_the_examples_of_a_sense(study, named, tmp_path):
    early = [use for use in named[1] if int(use["year"]) < 1950]
    late = [use for use in named[1] if int(use["year"]) >= 1980 and topic(use) == "b"]
    rows = [{"kind": topic(use), "use": use["use"]} for use in early[:3] + late[:3]]
    few = write(tmp_path / "few.csv", rows)
    with pytest.raises(RobustgramError, match="leaves out every example of 'b'"):
        study.senses("bank", labels=few, where="year=..1979")
    study.senses("bank", labels=few, save_labels=tmp_path / "all.csv")
    found = study.senses("bank", labels=tmp_path / "all.csv", where="year=..1979")
    assert {row.kind for row in found if row.count} == {"a", "b"}


def test_adjusted_shares_are_never_passed_off_as_counted_ones(study, command, tmp_path):
    study.save(tmp_path / "s.study")
    asked = "senses", "s.study", "--words", "bank", "--by", "year", "--step", "50", "--kinds", "2"
    plain = command(*asked, "--plot", "plain.svg", cwd=tmp_path).stdout
    held = command(*asked, "--control", "author", "--plot", "held.svg", cwd=tmp_path).stdout
    assert ("adjusted" in plain, "Shares, adjusted" in held) == (False, True)
    assert "Adjusted share" in (tmp_path / "held.svg").read_text("utf-8")
    assert "Adjusted share" not in (tmp_path / "plain.svg").read_text("utf-8")
    counts = [printed.split("Counts\n")[1].split("\n\n")[0] for printed in (plain, held)]
    assert counts[0] == counts[1]


def test_a_kind_of_many_uses_takes_several_cells(study, tmp_path, monkeypatch):
    monkeypatch.setattr(label_table, "_IDS_PER_CELL", 7)
    first = study.senses("bank", save_labels=tmp_path / "kinds.csv")
    assert "all uses 3" in read(tmp_path / "kinds.csv")[0]
    assert study.senses("bank", labels=tmp_path / "kinds.csv") == first


def test_the_ids_that_files_hold_never_change():
    study = data_of(robustgram.Study(["The café by the river bank", "a bank"]))
    (query,) = QueryFinder().find(study, ["bank"])
    ids = ids_of_uses(study.corpus, offsets_of(query, study.index))
    assert ids.tolist() == [b"tzowugwxhn", b"xcyogedndt"]


def test_a_named_kind_serves_as_a_word(study, named):
    given, money = {"labels": named[0]}, [use for use in named[1] if topic(use) == "b"]
    assert len(study.concordance("bank:Money", **given)) == len(money)
    assert len(study.uses("bank:money", **given)) == len(money)
    asked = {"by": "year", "step": 50, "against": ["b0", "bank:river"], **given}
    points = {(p.word, p.group, p.against): p for p in study.trace(["bank:river", "bank"], **asked)}
    assert points["bank", 1950, "b0"].similarity > 0.5 > points["bank:river", 1950, "b0"].similarity
    assert points["bank:river", 1950, "bank:river"].similarity > 0.5
    assert points["bank", 1950, "b0"].count - points["bank:river", 1950, "b0"].count == len(money)
    whole, river = study.regress(["bank", "bank:river"], formula="year", **given)
    assert (whole.significant, river.word, river.effect < 0.1) == (True, "bank:river", True)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [{"word": "shore", "kind": "x", "use": "a" * 10}],
            "no sense clusters of 'bank', only of 'shore'",
        ),
        ([{"kind": "x", "all uses 1": "a" * 10}], "No use of 'bank' in .* same flags"),
        ([{"kind": "x", "passage": "bank"}, {"kind": "y", "passage": "bank z"}], "line 3: no use"),
        (
            [{"kind": "x", "passage": "bank"}, {"kind": "y", "passage": "bank"}],
            "line 3: line 2 puts",
        ),
        ([{"kind": "x", "use": "1.2E+10"}], "line 2: '1.2e.10' is not the ID of a use"),
        ([{"kind": "", "all uses 1": "a" * 10}], "line 2: this sense cluster has no name"),
        ([{"sense": "x", "use": "a" * 10}], "needs the column kind"),
    ],
)
def test_labels_that_cannot_fit_say_why(study, tmp_path, rows, message):
    with pytest.raises(RobustgramError, match=message):
        study.senses("bank", labels=write(tmp_path / "kinds.csv", rows))


def test_other_requests_that_cannot_be_met(study, named, made_up):
    for ask, message in [
        (lambda: study.senses("bank", kinds=100), r"has \d+ uses .* need 500.*--kinds \d+"),
        (lambda: study.senses("bank", save_labels=named[0]), "may hold the names that you gave"),
        (lambda: study.senses("bank", labels=named[0], uses=named[0]), "has your labels"),
        (lambda: study.concordance("bank:money"), "--labels"),
        (
            lambda: study.concordance("bank:shore", labels=named[0]),
            "no sense cluster named 'shore'.*'money'",
        ),
    ]:
        with pytest.raises(RobustgramError, match=message):
            ask()
    fewer = made_up.table(text=letters(made_up)["text"][30:])
    with pytest.warns(RobustgramWarning, match=r"lacks \d+ uses of 'bank'"):
        robustgram.senses(fewer, "bank", labels=named[0], model=made_up.model)


def test_a_users_function_is_the_embedder(study):
    def length(passages, spans):
        return [
            [1, len(text[:start].split()[-1]) % 2]
            for text, (start, _) in zip(passages, spans, strict=True)
        ]

    for row in study.senses("bank", kinds=2, embedder=length):
        assert len({len(text.partition(" [")[0].split()[-1]) for text in row.passages}) == 1


def test_uses_are_embedded_and_smoothed_as_in_numpy(study, monkeypatch):
    monkeypatch.setattr(kmeans, "MOST_FITTED", 100)
    data = data_of(study)
    corpus = data.corpus
    (query,) = QueryFinder().find(data, ["bank"])
    places = offsets_of(query, data.index)
    weights, centre = sense_vectors.context_weights_of(data)

    def context(place, reach):
        line = corpus.lines.searchsorted(place, "right")
        near = np.arange(*corpus.lines[line - 1 : line + 1])
        near = near[(abs(near - place) <= reach) & (data.get_model_rows()[corpus.ids[near]] >= 0)]
        rows = data.get_model_rows()[corpus.ids[near]]
        shares = weights[rows] / abs(near - place) ** 0.5
        return unit(shares @ (unit(data.get_model().vectors[rows]) - centre))

    documents = corpus.documents.searchsorted(places, "right")
    with Team(2) as team:
        uses = sense_vectors.embed_for_senses(data, query, places, team)
        smooth = kmeans.smooth_over_neighbours(uses, documents, team)
    np.testing.assert_allclose(
        uses, [unit(context(at, 25) + context(at, 3) / 4) for at in places], atol=1e-5
    )
    cosines = np.where(documents[:, None] == documents[:100], -9, uses @ uses[:100].T)
    expected = unit(uses + unit(uses[np.argsort(-cosines)[:, :5]].sum(axis=1)))
    assert np.median(abs(smooth - expected).max(axis=1)) < 1e-5


@pytest.mark.parametrize(("clusters", "spread"), [(4, 3), (15, 1), (60, 8), (30, 1000)])
def test_intervals_hold_the_true_share(clusters, spread):
    """Clusters differ in size, and in their shares by a beta distribution."""
    random, held = np.random.default_rng(clusters), []
    for _ in range(150):
        owners = np.repeat(np.arange(6 * clusters), random.geometric(0.15, 6 * clusters))
        kinds = random.random(len(owners)) < random.beta(spread, 2 * spread, 6 * clusters)[owners]
        found = estimate_shares(kinds.astype(int), owners % 6, owners, 6, 2)
        held += [*((found.low[:, 1] <= 1 / 3) & (found.high[:, 1] >= 1 / 3))]
    assert 0.92 < np.mean(held) < 0.99


def test_shares_that_differ_are_significant_and_others_are_not(study, named):
    by_period = study.senses("bank", by="year", step=50, labels=named[0])
    assert all(row.p <= row.q < 0.01 for row in by_period)
    words = [f"{topic}{rank}" for topic in "cdefgh" for rank in range(3)]
    unchanged = study.senses(words, by="year", step=50, kinds=4)
    assert np.mean([row.p <= 0.05 for row in unchanged]) < 0.15
    assert all(row.p is None for row in study.senses("bank"))


def test_a_control_takes_out_a_difference_in_shares_that_the_year_explains(made_up, named):
    columns = letters(made_up)
    is_odd = np.arange(120) % 5 == 0
    sides = np.where((np.array(columns["year"]) >= 1950) ^ is_odd, "late", "early")
    eras = np.where(np.array(columns["year"]) >= 1950, "new", "old")
    study = robustgram.Study(made_up.table(**columns, side=sides, era=eras), model=made_up.model)
    question = {"by": "side", "labels": named[0]}
    first, second, *_ = study.senses("bank", **question, control="none")
    assert abs(first.share - second.share) > 0.3
    assert first.p < 0.01
    for control in ("era", None):  # the safe default holds the year fixed
        first, second, *_ = study.senses("bank", **question, control=control)
        assert first.low < second.share < first.high
        assert first.p > 0.05


def test_the_command(command, made_up, named, tmp_path):
    made_up.model.save(model := tmp_path / "m")
    line = "senses", made_up.table(**letters(made_up)), "--words", "bank", "--model", model
    printed = command(*line, "--by", "year", "--step", 50, "--plot", tmp_path / "a.png").stdout
    assert "Only you can say which are senses" in printed
    assert re.search(r"Counts\n.*\n1900–1949 +\d+ +\d+", printed)
    assert re.search(r"Shares\n.*\n1900–1949 +\d+% \(\d+ to \d+\)", printed)
    rows = json.loads(command(*line, "--labels", named[0], "--json").stdout)
    assert list(rows[0])[:7] == ["word", "kind", "group", "count", "share", "low", "high"]
    listed = command("concordance", line[1], "bank:money", "--labels", named[0], "--json").stdout
    assert len(json.loads(listed)) == next(row["count"] for row in rows if row["kind"] == "money")


def test_saving_labels_again_keeps_other_texts_other_words_and_notes(made_up, tmp_path):
    table = made_up.table(side="ab" * 30, text=made_up.documents(0, 60))
    study, path = robustgram.Study(table, model=made_up.model), tmp_path / "kinds.csv"
    study.senses(["a0", "b0"], kinds=3, save_labels=path)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    rows = [row | {"kind": f"name {at}", "My notes": f"=note {at}"} for at, row in enumerate(rows)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    study.senses("a0", labels=path, save_labels=path, where="side=a")
    again = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert again == [row | {"My notes": f"'{row['My notes']}"} for row in rows]


def test_labels_in_a_legacy_encoding_get_advice_that_works(made_up, tmp_path):
    (tmp_path / "k.csv").write_bytes("kind,passage\nrégime,a0\n".encode("cp1252"))
    with pytest.raises(robustgram.RobustgramError, match='save it as "CSV UTF-8"'):
        robustgram.senses(made_up.documents(0, 9), "a0", labels=tmp_path / "k.csv")
