"""Where documents have dates, the order of rows and files changes nothing."""

import lzma
import random
import re

import numpy as np
import pytest

import robustgram

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")]
TRAINING = {"dim": 8, "epochs": 2, "shrink": 0.3, "tie": 0.1}
# These name files and rows, or quote a row across its lines and a file within one.
WITHOUT_PLACES = "places", "flag", "note", "passage_a", "passage_b", "passages"


def dated_rows(made_up, seed):
    """Rows that share their years, with copies, and articles that are cut into several rows."""
    draw, rows = random.Random(seed), []
    for at, text in enumerate(made_up.documents(seed, 90)):
        year, party = 1900 + draw.randrange(40), draw.choice("DR")
        lines = (made_up.swapped([text])[0] if year > 1920 else text).split("\n")
        rows += [
            (year, party, f"{part} topic{at}") for part in map("\n".join, (lines[:8], lines[8:]))
        ]
    return rows + [(1900 + draw.randrange(40), party, text) for _, party, text in rows[:12]]


def answers(source, **reading):
    study, grouped = robustgram.Study(source, **reading, **TRAINING), {"by": "year", "step": 10}
    results = [
        study.compare(**grouped, reasons=True),
        study.compare(by="party", where="year=..1930"),
        study.trace(["a1", "c7"], against="b2", **grouped),
        study.regress(["a1", "g1"], formula="party + year"),
        study.frequency(["a1", "c7"], **grouped),
        study.keywords(**grouped),
        study.collocates("a1", by="party"),
        study.score(["a1", "a2"], **grouped),
        study.senses("a1", kinds=3, **grouped),
        robustgram.trace(source, "a1", against="b2", by="party", **reading, **TRAINING),
        robustgram.stability(source, ["a1"], runs=2, **reading, **TRAINING),
    ]
    rows = (row for result in results for row in result.to_dicts())
    return [{name: row[name] for name in row if name not in WITHOUT_PLACES} for row in rows]


@pytest.mark.parametrize("seed", range(2))
def test_shuffling_rows_or_renaming_files_changes_no_result(made_up, tmp_path, seed):
    rows = sorted(dated_rows(made_up, seed))
    years, parties, texts = zip(*rows, strict=True)
    expected = answers(made_up.table(year=years, party=parties, text=texts))
    assert any(row.get("significant") for row in expected)
    assert any(row.get("repeats") for row in expected)

    random.Random(seed).shuffle(rows)
    years, parties, texts = zip(*rows, strict=True)
    assert answers(made_up.table(year=years, party=parties, text=texts)) == expected

    names = [f"letter {at}.txt" for at in range(len(rows))]
    for name, text in zip(names, texts, strict=True):
        (tmp_path / name).write_text(text)
    assert (
        answers(tmp_path, metadata=made_up.table(file=names, year=years, party=parties)) == expected
    )


@pytest.mark.parametrize("column", ["year", "when it was printed"])
def test_the_earliest_copy_counts_and_the_others_are_repeats(made_up, column):
    old = [f"{text} heron" for text in made_up.documents(0, 12)]
    texts = old + made_up.documents(1, 30) + old
    table = made_up.table(**{column: [1950] * 22 + [1900] * 10 + [1850] * 22}, text=texts)
    asked = {"by": column, "model": made_up.model}
    for source in (table, robustgram.Study(table, model=made_up.model)):
        points = robustgram.trace(source, "heron", **asked)
        assert [(p.group, p.count, p.repeats) for p in points] == [
            (1850, 12, 0),
            (1900, 0, 0),
            (1950, 0, 12),
        ]


def test_every_command_gives_a_word_one_total(made_up):
    texts = made_up.documents(0, 60)
    texts += [*texts[:5], texts[6] + "\n" + made_up.documents(1, 1)[0]]
    study = robustgram.Study(made_up.table(year=range(1900, 1966), text=texts), model=made_up.model)
    asked = {"by": "year", "step": 20}
    (change,) = study.compare(words="a0", **asked).changes
    totals = {(change.count_a + change.count_b, change.repeats)}
    for rows in (study.trace("a0", **asked), study.senses("a0", **asked)):
        totals.add((sum(row.count for row in rows), sum(row.repeats for row in rows)))
    ((count, repeats),) = totals
    assert repeats > 0
    assert count + repeats == len(study.concordance("a0"))


def test_passages_keep_their_lines_when_the_texts_of_a_file_are_sorted(tmp_path):
    chat = ["16/03/2024, 10:00 - Ada: heron three", "and more", "14/03/2024, 10:00 - Bo: heron one"]
    (tmp_path / "chat.txt").write_text("\n".join([*chat, "15/03/2024, 10:00 - Bo: heron two"]))
    found = robustgram.concordance(tmp_path / "chat.txt", "heron", format="chat")
    assert [(p.right, p.line) for p in found] == [(" one", 3), (" two", 4), (" three", 1)]


@pytest.mark.parametrize(("n_dates", "part"), [(2, ".+"), (40, ".+"), (2, r"(?:\S+ ?){1,20}")])
def test_the_shuffled_parts_of_an_article_are_not_independent_evidence(
    made_up, data, n_dates, part
):
    """A part is a paragraph, or up to 20 words of one."""
    with lzma.open(data / "enwiki-15m.txt.xz", "rt", encoding="utf-8") as file:
        articles = file.read(3_000_000).split("\n\n")
    draw = random.Random(n_dates)
    rows = [
        (year, line)
        for text in articles
        for year in [1900 + draw.randrange(n_dates)]
        for line in re.findall(part, text)
    ]
    draw.shuffle(rows)
    years, texts = zip(*rows, strict=True)
    asked = {"by": "year", "step": n_dates // 2, "min_count": 40, "dim": 24, "epochs": 3}
    found = robustgram.compare(made_up.table(year=years, text=texts), **asked)
    assert np.mean([change.p <= 0.05 for change in found.changes]) < 0.08  # unjoined, it is 0.4
    assert found.discoveries == 0


def test_a_copy_with_the_year_0_is_not_the_original(made_up):
    old = [f"{text} heron" for text in made_up.documents(0, 12)]
    years = [0] * 12 + [1850] * 12 + [1900] * 12
    table = made_up.table(year=years, text=old + old + made_up.documents(1, 12))
    points = robustgram.trace(table, "heron", by="year", model=made_up.model)
    assert [point.count for point in points] == [0, 12, 0]


def test_joining_leaves_each_group_enough_to_be_judged(made_up):
    """Texts of one decade share rare words, and each decade is a group of its own."""
    texts = [
        f"{text}\nname{at // 6} place{at // 6}" for at, text in enumerate(made_up.documents(0, 150))
    ]
    table = made_up.table(period=[f"{1700 + at // 6 * 10}s" for at in range(150)], text=texts)
    (change,) = robustgram.compare(table, by="period", words="a0", model=made_up.model).changes
    assert change.p is not None
