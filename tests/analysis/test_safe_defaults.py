"""The clusters and the control that a question takes if the user names none."""

import json

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramWarning

pytestmark = pytest.mark.filterwarnings("ignore:The side .* is small", "ignore:Repeated text")

N_TEXTS = 160
N_WRITERS = 16
WRITERS = np.arange(N_TEXTS) % N_WRITERS
SIDES = np.where(WRITERS % 2, "left", "right")
CHOSEN = "Documents with the same {!r} are more alike than others, so they count as one source"
BY_DOCUMENT = "Each document counts as one source"


def with_habits(made_up, writers, seed=0):
    """A text for each of the `writers`, who all have words of their own for some things."""
    random = np.random.default_rng(seed)
    words = list(made_up.model)
    habits = [dict(random.choice(words, (80, 2))) for _ in range(writers.max() + 1)]
    texts = made_up.documents(seed, len(writers))
    return [
        made_up.swapped([text], habits[writer])[0]
        for text, writer in zip(texts, writers, strict=True)
    ]


def study_of(made_up, **columns):
    return robustgram.Study(made_up.table(**columns), model=made_up.model)


def share_of_small_p(rows):
    return np.mean([row.p <= 0.05 for row in rows])


@pytest.fixture(scope="module")
def by_authors(made_up):
    years = 1800 + np.arange(N_TEXTS) // N_WRITERS
    texts = with_habits(made_up, WRITERS)
    return study_of(made_up, side=SIDES, author=WRITERS, year=years, text=texts)


def test_authors_count_as_one_source_unless_that_is_turned_off(by_authors):
    safe = by_authors.compare(by="side")
    assert safe.notes[0].startswith(CHOSEN.format("author"))
    assert "16 sources" in safe.notes[0]
    assert list(safe) == list(by_authors.compare(by="side", cluster="author"))
    assert share_of_small_p(safe) < 0.09

    unsafe = by_authors.compare(by="side", cluster="none")
    assert unsafe.notes[0].startswith(BY_DOCUMENT)
    assert share_of_small_p(unsafe) > 0.12


def test_every_question_takes_the_same_sources(by_authors):
    results = [
        by_authors.regress(formula="side", words="a1"),
        by_authors.trace("a1", by="side", against="a0"),
        by_authors.senses("a0", by="side", kinds=2),
    ]
    assert all(result.notes[0].startswith(CHOSEN.format("author")) for result in results)


@pytest.mark.parametrize("name", ["Speaker_ID", "verfasser", "x"])
def test_a_column_of_sources_is_found_whatever_its_name(made_up, name):
    study = study_of(made_up, side=SIDES, **{name: WRITERS}, text=with_habits(made_up, WRITERS))
    assert study.compare(by="side", words="a1").notes[0].startswith(CHOSEN.format(name))


def test_authors_who_follow_one_another_are_found_beside_a_curve_through_the_years(made_up):
    """The curve takes up much of each author's habits, and leaves their texts less alike."""
    writers = np.arange(N_TEXTS) // 5
    years = 1800 + np.arange(N_TEXTS)
    study = study_of(made_up, year=years, author=writers, text=with_habits(made_up, writers))
    assert study.compare(by="year", words="a1").notes[0].startswith(CHOSEN.format("author"))
    assert study.regress("a1", formula="year").notes[0].startswith(CHOSEN.format("author"))


def test_authors_who_all_write_alike_are_left_alone(made_up):
    study = study_of(made_up, side=SIDES, author=WRITERS, text=made_up.documents(0, N_TEXTS))
    assert study.compare(by="side", words="a1").notes[0].startswith(BY_DOCUMENT)


def test_a_genre_that_cuts_across_the_sides_is_no_source(made_up):
    genres = np.arange(N_TEXTS) // 2 % 3
    study = study_of(made_up, side=SIDES, genre=genres, text=with_habits(made_up, genres))
    assert study.compare(by="side", words="a1").notes[0].startswith(BY_DOCUMENT)


def test_a_column_with_few_values_that_go_with_the_sides_is_pointed_out(made_up):
    papers = WRITERS % 6
    study = study_of(made_up, side=SIDES, paper=papers, text=with_habits(made_up, papers))
    with pytest.warns(RobustgramWarning, match="Give --cluster paper if they are"):
        study.compare(by="side", words="a1")


def test_groups_that_are_each_one_author_are_compared_by_their_documents(made_up):
    writers = WRITERS % 4
    pen_names = np.array(["Ada", "Bo", "Cy", "Di"])[writers]
    study = study_of(made_up, name=pen_names, author=writers, text=with_habits(made_up, writers))
    result = study.compare(by="name")
    assert result.notes[0].startswith(BY_DOCUMENT)
    assert result.notes[1].startswith("Most documents are in a group with only one 'author'")
    assert result.discoveries > 10


def test_a_text_with_no_author_is_a_source_of_its_own(made_up):
    authors = np.where(np.arange(N_TEXTS) < 8, "", WRITERS.astype(str))
    texts = with_habits(made_up, WRITERS)
    result = study_of(made_up, side=SIDES, author=authors, text=texts).compare(
        by="side", words="a1"
    )
    assert "24 sources" in result.notes[0]
    assert result[0].count_a + result[0].count_b == " ".join(texts).split().count("a1")


def test_two_corpora_take_their_sources_from_a_column_that_both_have(made_up):
    texts = np.array(with_habits(made_up, WRITERS))
    first, second = (
        made_up.table(author=WRITERS[is_side], text=texts[is_side])
        for is_side in (SIDES == "left", SIDES == "right")
    )
    result = robustgram.compare(first, second, model=made_up.model)
    assert result.notes[0].startswith(CHOSEN.format("author"))
    assert share_of_small_p(result) < 0.09


@pytest.fixture(scope="module")
def changing_texts(made_up):
    """One text a year, in the second half of which a1 and b2 have changed places."""
    texts = made_up.documents(0, 240)
    return {"year": 1700 + np.arange(240), "text": texts[:120] + made_up.swapped(texts[120:])}


def test_the_date_is_held_fixed_if_groups_overlap_but_differ_in_time(made_up, changing_texts):
    is_late = np.random.default_rng(0).random(240) < np.linspace(0, 1, 240)
    study = study_of(made_up, side=np.where(is_late, "a", "b"), **changing_texts)
    for ask in (
        lambda **flags: study.compare(by="side", words="a1", **flags),
        lambda **flags: study.regress(formula="side", words="a1", **flags),
    ):
        safe = ask()
        assert "the date is held fixed" in safe.notes[1]
        assert safe[0].p > 0.01
        unsafe = ask(control="none")
        assert len(unsafe.notes) == 1
        assert unsafe[0].p < 0.001


@pytest.mark.parametrize(
    "sides",
    [["a", "b"] * 120, ["a"] * 120 + ["b"] * 120, ["a"] * 119 + ["b", "a"] + ["b"] * 119],
    ids=["the same dates", "one after the other", "all but one after the other"],
)
def test_the_date_is_left_free_where_it_explains_nothing_or_all(made_up, changing_texts, sides):
    result = study_of(made_up, side=sides, **changing_texts).compare(by="side", words="a1")
    assert len(result.notes) == 1
    assert result[0].significant == (sides[1] == "a")


def test_the_date_is_left_free_for_many_reigns_of_which_one_is_broken(made_up, changing_texts):
    reigns = np.arange(240) // 5
    reigns[110:115] = reigns[100]
    study = study_of(made_up, reign=[f"reign {reign}" for reign in reigns], **changing_texts)
    assert len(study.compare(by="reign", words="a0", min_count=2).notes) == 1


def test_the_command_says_first_what_was_done(made_up, command, tmp_path):
    path = made_up.table(side=SIDES, author=WRITERS, text=with_habits(made_up, WRITERS))
    made_up.model.save(tmp_path / "m")
    line = "compare", path, "--by", "side", "--words", "a1", "--model", tmp_path / "m"
    assert command(*line).stdout.startswith(CHOSEN.format("author"))
    assert command(*line, "--cluster", "none").stdout.startswith(BY_DOCUMENT)

    as_json = command(*line, "--json")
    assert len(json.loads(as_json.stdout)) == 1
    assert CHOSEN.format("author") in as_json.stderr
