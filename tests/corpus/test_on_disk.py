"""A corpus past the size that memory holds gives what a small one does."""

import errno
import tempfile
from dataclasses import replace

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.backends.batches import lay_windows
from robustgram.backends.rounds import make_shard
from robustgram.backends.task import Job
from robustgram.corpus import cooccurrence, row_blocks, scanner, streams
from robustgram.corpus.boundaries import BoundaryFinder
from robustgram.corpus.chunks import Chunk, WorkSizes, cut_lines, shuffled
from robustgram.kernels import scan
from robustgram.methods import glove
from robustgram.methods.window import make_task
from robustgram.options import resolve
from robustgram.runtime import spool
from robustgram.text import files

pytestmark = pytest.mark.slow

ARRAYS = "counts", "ids", "lines", "documents"


@pytest.fixture
def spill(monkeypatch):
    def spill(block=50):
        monkeypatch.setattr(spool, "MEMORY_BYTES", 64)
        for module in (spool, streams, scanner, files):
            monkeypatch.setattr(module, "BLOCK", block)
        monkeypatch.setattr(cooccurrence, "BLOCK", 8 * block)
        monkeypatch.setattr(row_blocks, "BLOCK", block)
        monkeypatch.setattr(glove, "_PILE_ENTRIES", block)

    return spill


def made_up(random, size=1500):
    marks = random.choice([" ", ". ", "\n", "\n\n", " new york "], size, p=[0.8, *[0.05] * 4])
    return "".join(
        f"w{word}{mark}" for word, mark in zip(random.zipf(1.3, size) % 200, marks, strict=True)
    )


@pytest.mark.parametrize("seed", range(24))
def test_encoding_is_the_same(encoded, spill, tmp_path, seed):
    random = np.random.default_rng(seed)
    (tmp_path / "text").write_text(made_up(random))
    lists = [line.split() for line in made_up(random).split("\n")]
    source = [tmp_path / "text", [made_up(random), "", made_up(random)], lists][seed % 3]
    unit = "line" if source is lists else ["line", "sentence", "paragraph", "document"][seed % 4]
    options = {"unit": unit, "min_count": 1 + seed % 5, "phrases": "auto" if seed % 2 else None}
    held = encoded(source, **options)
    spill(int(random.choice([16, 50, 333])))
    spilled = encoded(source, **options)
    assert spool.is_mapped(spilled.ids)
    assert not spool.is_mapped(held.ids)
    assert (spilled.keys, spilled.word_rules) == (held.keys, held.word_rules)
    for name in ARRAYS:
        assert getattr(spilled, name).tolist() == getattr(held, name).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_spans_match_plain_slices(encoded, spill, seed):
    random = np.random.default_rng(seed)
    spill(int(random.choice([3, 50, 5000])))
    corpus = encoded([made_up(random, 200)])
    starts = random.integers(len(corpus.ids) + 1, size=12)
    stops = np.minimum(starts + random.choice([0, 1, 9, 150], 12), len(corpus.ids))
    part = corpus.of_spans(starts, stops)
    expected = [
        line.tolist()
        for a, b in zip(starts, stops, strict=True)
        for line in np.split(corpus.ids[a:b], [cut - a for cut in corpus.lines if a < cut < b])
        if len(line)
    ]
    assert [line.tolist() for line in np.split(part.ids, part.lines[1:-1])] == expected
    assert np.diff(part.documents).tolist() == (stops - starts).tolist()
    assert part.counts.tolist() == np.bincount(part.ids, minlength=len(corpus.keys)).tolist()


@pytest.mark.parametrize("seed", range(10))
def test_shuffling_by_shards_takes_each_piece_once(encoded, seed, monkeypatch):
    monkeypatch.setattr("robustgram.corpus.chunks._MANY_PIECES", [0, 10**6][seed % 2])
    random = np.random.default_rng(seed)
    corpus = encoded([[0] * size for size in random.choice([1, 3, 20, 700], 60)])
    work_sizes = WorkSizes(piece=16, chunk=100, shard=int(random.choice([7, 64, 500])), mixed=4)
    chunks = list(shuffled(corpus, work_sizes, random))
    pieces = np.concatenate([chunk.pieces for chunk in chunks])
    assert sorted(pieces.tolist()) == cut_lines(corpus.lines, 16).tolist()
    assert [c.tokens_before for c in chunks] == np.cumsum(
        [0, *(c.tokens for c in chunks[:-1])]
    ).tolist()
    assert max(len(set(chunk.pieces[:, 1] // work_sizes.shard)) for chunk in chunks) <= 4
    assert abs(np.corrcoef(pieces[:, 1], np.arange(len(pieces)))[0, 1]) < 0.6


@pytest.mark.parametrize("method", ["rg", "cbow", "svd", "hpca", "lsa"])
def test_training_is_the_same(spill, corpus_file, method):
    options = {"method": method, "dim": 2, "threads": 1}
    held = robustgram.train(corpus_file, **options).vectors
    spill(200)
    spilled = robustgram.train(corpus_file, **options).vectors
    np.testing.assert_allclose(spilled @ spilled.T, held @ held.T, atol=1e-3 * (held**2).max())


def test_glove_shuffles_its_entries_on_disk(spill, corpus_file, topics):
    spill(20)
    counts = robustgram.count(corpus_file).matrix
    entries = glove.shuffled_entries(counts, resolve({"method": "glove"}))
    assert spool.is_mapped(counts.data)
    assert spool.is_mapped(entries)
    assert len({(i, j) for i, j in entries[:, :2]}) == len(entries) == counts.nnz
    np.testing.assert_allclose(np.exp(entries.view("f")[:, 2]), counts[*entries.T[:2]], rtol=1e-5)
    assert abs(np.corrcoef(entries[:, 0], np.arange(len(entries)))[0, 1]) < 0.3
    model = robustgram.train(corpus_file, method="glove", dim=8, epochs=50, threads=1)
    assert {word for word, _ in model.most_similar("cat", topn=5)} == set(topics[0][1:])


def test_places_past_two_to_the_31(encoded, tmp_path):
    """The file is sparse, so it takes no room."""
    far, tail = 2**31 + 12_345, encoded([[1, 2, 3, 4, 5] * 400, [3, 4, 0]])
    ids = np.asarray(np.memmap(tmp_path / "ids", np.int32, "w+", shape=far + len(tail.ids)))
    ids[far:], lines = tail.ids, np.append(0, far + tail.lines)
    corpus = replace(tail, ids=ids, lines=lines, documents=lines)
    (tmp_path / "ids").unlink()

    def contexts(task, job):
        words, windows = lay_windows(task, job)
        return [words[start:stop].tolist() for start, _, stop in windows]

    options = resolve({"window": 1, "sample": 0})
    near, beyond = (
        (
            make_task(text, options),
            Job(Chunk(cut_lines(text.lines, 50, start), 0, 2003), 0, 0, 1, 1),
        )
        for text, start in ((tail, 0), (corpus, far))
    )
    shard, job = make_shard(*beyond)
    assert contexts(*beyond) == contexts(*near) == contexts(replace(near[0], ids=shard), job)
    assert corpus.of_documents(np.array([False, True, True])).ids.tolist() == tail.ids.tolist()

    chunks = list(shuffled(corpus, WorkSizes(2**20, 2**26, shard=2**24), np.random.default_rng(0)))
    assert chunks[-1].tokens_before + chunks[-1].tokens == len(ids)
    breaks = BoundaryFinder("line")
    breaks.add(lines[1:], np.full(3, scan.END_OF_ITEM, np.int32))
    assert [cuts.tolist() for cuts in breaks.finish(len(ids), False)[:2]] == [lines.tolist()] * 2


def test_a_full_disk_is_explained(encoded, spill, corpus_file, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    spill()
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with pytest.raises(RobustgramError, match=r"temporary file.*No space.*TMPDIR"):
        encoded(corpus_file)
