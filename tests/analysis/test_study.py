"""Finding and embedding uses, against plain statements, and finding text that is not new."""

import numpy as np
import pytest

from robustgram.analysis.frame.dependence import independent_units
from robustgram.analysis.measurements import context_tables, contexts
from robustgram.analysis.measurements.a_la_carte import ALaCarteEmbedder
from robustgram.analysis.queries.query import Query
from robustgram.analysis.study.index import build_index
from robustgram.corpus.word_choice import keep_chances
from robustgram.kernels.largest import take_largest
from robustgram.kernels.repeats import ENTER, LOOK, count_repeats
from robustgram.runtime.arrays import unit
from robustgram.runtime.progress import Progress


@pytest.mark.parametrize("forms", [[0], [17], [3, 40]])
def test_a_use_is_the_unit_sum_of_its_context_and_the_words_next_to_it(made_up, encoded, forms):
    corpus = encoded(made_up.documents(0, 6))
    vectors, forms = made_up.model[corpus.keys], np.array(forms)
    rows_in_model = np.arange(len(vectors))
    index = build_index(corpus)
    tables = contexts.fit_context_tables(corpus, corpus.counts, vectors, rows_in_model, index)
    embedder = contexts.ContextEmbedder(corpus, vectors, rows_in_model, tables)
    places = index.of(forms)
    assert places.tolist() == np.flatnonzero(np.isin(corpus.ids, forms)).tolist()

    keep = keep_chances(corpus.counts, context_tables.SAMPLE)
    centred = unit(vectors) - np.average(unit(vectors), 0, keep * corpus.counts)
    rows = tables.contexts.view(np.int8)[:-1] * (tables.weights / keep)[:, None]
    np.testing.assert_allclose(rows @ rows.T, centred @ centred.T, atol=0.02)  # turned, and rounded
    adjacent, expected = tables.adjacent, []
    for line in corpus.ids.reshape(-1, 12):
        for at in np.flatnonzero(np.isin(line, forms)):
            weights = keep[line] * abs(np.arange(12) - at).clip(1) ** -0.5 * ~np.isin(line, forms)
            context = context_tables.CONTEXT_LENGTH * unit(weights @ rows[line])
            beside = adjacent[np.pad(line, 1, constant_values=-1)[[at, at + 2]]]
            expected.append([*context, *beside.ravel()])
    found = embedder.embed(places, Query("set", forms))
    np.testing.assert_allclose(found, expected, atol=1e-5)
    assert np.median(np.linalg.norm(found, axis=1)) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("forms", [[0], [3, 17, 40]])
def test_the_blocks_of_an_index_have_each_use_once(made_up, encoded, forms, monkeypatch):
    monkeypatch.setattr("robustgram.analysis.study.index._OFFSETS_PER_BLOCK", 3)
    corpus = encoded(made_up.documents(0, 6))
    blocks = list(build_index(corpus).in_blocks(np.array(forms)))
    assert len(blocks) > 1
    assert all((np.diff(block) > 0).all() for block in blocks)
    assert sorted(np.concatenate(blocks)) == np.flatnonzero(np.isin(corpus.ids, forms)).tolist()


def test_a_use_a_la_carte_is_a_matrix_times_a_plain_mean(made_up, encoded):
    corpus, random = encoded(made_up.documents(0, 3)), np.random.default_rng(0)
    vectors, matrix = random.random((len(corpus.keys), 5), "f"), random.random((5, 5), "f")
    rows = np.where(np.arange(len(vectors)) % 3, np.arange(len(vectors)), -1)
    expected = []
    for line in corpus.ids.reshape(-1, 12):
        for at in range(12):
            near = [w for i, w in enumerate(line) if 0 < abs(i - at) <= 2 and rows[w] >= 0]
            expected.append(matrix @ vectors[near].sum(axis=0) / max(len(near), 1))
    embedder, places = (
        ALaCarteEmbedder(corpus, vectors, rows, matrix, 2),
        np.arange(len(corpus.ids)),
    )
    np.testing.assert_allclose(embedder.embed(places), expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_repeats_are_runs_that_an_earlier_piece_of_the_same_kind_has(seed):
    random = np.random.default_rng(seed)
    ids, cuts = random.integers(3, size=400).astype("i"), np.sort(random.integers(400, size=30))
    pieces, salts = np.stack([cuts[:-1], cuts[1:]], axis=1), random.integers(2, size=29)
    seen, expected, found = set(), [], np.zeros(29, np.int64)
    for (start, stop), salt in zip(pieces, salts, strict=True):
        runs = [(salt, *ids[at : at + 4]) for at in range(start, stop - 3)]
        expected.append(sum(run in seen for run in runs))
        seen |= set(runs)
    count_repeats(ids, pieces, salts, 4, np.zeros(4096, np.uint64), LOOK | ENTER, found)
    assert found.tolist() == expected


@pytest.mark.parametrize("size", [1, 4, 50])
def test_the_largest_values_are_taken_out_in_order(size):
    values = np.random.default_rng(size).integers(20, size=(5, 30)).astype("f")
    order, rest = np.argsort(-values, axis=1, kind="stable")[:, :size], values.copy()
    columns, found = np.zeros((5, size), np.int64), np.full((5, size), -np.inf, "f")
    take_largest(rest, columns, found)
    assert columns[:, :30].tolist() == order.tolist()
    assert found[:, :30].tolist() == np.take_along_axis(values, order, 1).tolist()
    np.put_along_axis(values, order, -np.inf, 1)
    assert rest.tolist() == values.tolist()


@pytest.mark.parametrize("line_length", [4, 20])
def test_passages_end_where_texts_end_however_short_their_lines(encoded, line_length):
    random = np.random.default_rng(line_length)
    text_of_line = np.repeat(np.arange(150), random.integers(200, 600, 150) // line_length)
    lines = [
        " ".join(f"w{text}x{word}" for word in random.integers(60, size=line_length))
        for text in text_of_line
    ]
    alike = np.zeros(len(lines), np.int64)
    units = independent_units(encoded(lines), alike, alike, Progress())
    passage_starts = set(np.flatnonzero(np.diff(units)))
    assert len(passage_starts) >= 12
    assert len(passage_starts - set(np.flatnonzero(np.diff(text_of_line)))) <= 1


def test_lines_of_one_text_are_joined_and_unrelated_lines_are_not(encoded):
    random = np.random.default_rng(0)
    lines = [
        " ".join(f"w{text}x{word}" for word in random.integers(40, size=20))
        for text in range(150)
        for _ in range(20)
    ]
    alike = np.zeros(len(lines), np.int64)
    assert independent_units(encoded(lines), alike, alike, Progress()).max() + 1 <= 150
    random.shuffle(lines)
    assert independent_units(encoded(lines), alike, alike, Progress()).max() + 1 == len(lines)
