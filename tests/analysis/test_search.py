"""`search` ranks as its formula says, quotes whole sentences, and shows copies once."""

import json
from collections import Counter

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.analysis.questions.steps.passages import passage_cuts
from robustgram.analysis.study.holder import data_of

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")


@pytest.fixture(scope="module")
def notes(made_up):
    """Short documents, each of one topic."""
    random = np.random.default_rng(0)
    topics = list("abcdefgh") * 25
    texts = [
        " ".join(f"{topic}{rank}" for rank in random.integers(40, size=random.integers(8, 30)))
        for topic in topics
    ]
    table = made_up.table(topic=topics, has_a1=["a1" in text.split() for text in texts], text=texts)
    return robustgram.Study(table, model=made_up.model), table, texts


def test_the_similarity_is_bm25_with_a_tenth_of_the_cosine(notes):
    study, _, texts = notes
    query = ["a1", "a7", "b3"]
    counts = [Counter(text.split()) for text in texts]
    mean_length = np.mean([count.total() for count in counts])
    n_with = {word: sum(word in count for count in counts) for word in query}
    idf = {word: np.log(1 + (200 - n + 0.5) / (n + 0.5)) for word, n in n_with.items()}
    matches = study.search("A1, a7 and b3?", top=30)
    assert matches == sorted(matches, key=lambda match: -match.similarity)
    for match in matches:
        count = counts[texts.index(match.passage)]
        half_point = 1.2 * (0.25 + 0.75 * count.total() / mean_length)
        bm25 = sum(idf[word] * count[word] / (count[word] + half_point) for word in query)
        assert match.similarity == pytest.approx(
            0.9 * bm25 / sum(idf.values()) + 0.1 * match.cosine, abs=1e-6
        )
        assert match.shared == [word for word in query if count[word]]
    assert "'and'" in matches.warnings[0]


def test_passages_that_share_no_word_are_found_by_meaning(notes):
    study, *_ = notes
    assert {match.metadata["topic"] for match in study.search("a1", top=25)} == {"a"}
    for flags in ({"other_words": True}, {"where": "has_a1=False"}):
        matches = study.search("a1", top=8, **flags)
        assert [(match.metadata["topic"], match.shared) for match in matches] == [("a", [])] * 8


def test_near_copies_are_shown_once(notes, made_up):
    *_, texts = notes
    original = "a30 a31 a32 a33 a34 a35 a36 a37 a38 a39 a20 a21"
    copies = [original, original, original.replace("a35", "a9"), f"a3 {original}"]
    matches = robustgram.search(texts + copies, "a30 a31 a32 a39", model=made_up.model)
    assert sum("a30 a31 a32" in match.passage for match in matches) == 1
    assert len(matches) == 10


@pytest.mark.parametrize("seed", range(5))
def test_passages_cover_each_document_without_crossing_it(made_up, seed):
    random = np.random.default_rng(seed)
    longest_line = random.choice([3, 40, 900])
    texts = [
        "\n".join("a1 " * random.integers(longest_line) for _ in range(random.integers(40)))
        for _ in range(30)
    ]
    data = data_of(robustgram.Study(texts, model=made_up.model))
    cuts = passage_cuts(data)
    assert set(data.corpus.documents) <= set(cuts)
    assert 0 < np.diff(cuts).min() <= np.diff(cuts).max() <= 210


def test_a_passage_is_quoted_in_whole_sentences(made_up):
    sentences = [
        f"B{number % 40} b2, “b3” {'c1 ' * (number % 9)}b{number // 40}." for number in range(90)
    ]
    sentences[40] = "A1 a2 a3!"
    (match,) = robustgram.search([" ".join(sentences)], "a1 a2", top=1, model=made_up.model)
    assert "A1 a2 a3!" in match.passage
    assert match.passage[0] == "B"
    assert match.passage[-1] == "."
    assert match.passage in " ".join(sentences)


@pytest.mark.parametrize(
    ("text", "message"), [("zzz qqq", "nothing to search by"), ("?!", "has 0 different words")]
)
def test_a_text_with_no_known_word_is_refused(notes, text, message):
    with pytest.raises(RobustgramError, match=message):
        notes[0].search(text)


def test_the_command_gives_places_and_columns(notes, made_up, command, tmp_path):
    _, table, texts = notes
    made_up.model.save(tmp_path / "m.model")
    asked = "search", table, "c1 c2", "--model", tmp_path / "m.model", "--top", 3
    rows = json.loads(command(*asked, "--json").stdout)
    assert [texts[row["line"] - 2] for row in rows] == [row["passage"] for row in rows]
    assert [row["topic"] for row in rows] == ["c"] * 3
    assert f"letters.csv:{rows[0]['line']}  similarity" in command(*asked).stdout
