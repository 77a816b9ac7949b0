from dataclasses import replace

import numpy as np
import pytest

from robustgram.backends.batches import choose_targets, lay_windows
from robustgram.backends.task import Job
from robustgram.corpus.chunks import Chunk, cut_lines
from robustgram.kernels.sampling import CERTAIN, TURN_STEPS, alias_shares, fill_alias_table
from robustgram.methods.window import make_task
from robustgram.options import resolve


def job_of(pieces, seed=7):
    return Job(Chunk(pieces, 0, int((pieces[:, 2] - pieces[:, 1]).sum())), 0.0, 0.0, seed, seed)


@pytest.fixture(scope="module")
def corpus(encoded):
    random = np.random.default_rng(0)
    return encoded([random.zipf(1.3, size) % 40 for size in [1, 2, 3, 50, 999, 1000, 1001, 90_000]])


@pytest.mark.parametrize(("window", "sample"), [(1, 0), (5, 0), (5, 1e-3), (30, 1e-5)])
@pytest.mark.parametrize(("group", "chunks"), [(1, 9), (3, 1)])
@pytest.mark.parametrize("turn", [0, 7])
def test_windows_match_numpy_however_lines_are_cut(
    corpus, splitmix, window, sample, group, chunks, turn
):
    task = replace(make_task(corpus, resolve({"window": window, "sample": sample})), group=group)
    bits = splitmix(7, np.arange(len(corpus.ids))) + np.uint64(turn * int(TURN_STEPS) % 2**64)
    kept = (bits % np.uint64(CERTAIN)).astype(int) < task.keep_chances[corpus.ids]
    reaches = 1 + (bits >> np.uint64(32)).astype(int) * window // CERTAIN
    if group > 1:
        reaches[kept] = 1 + (reaches[kept][0] - 1 + np.arange(kept.sum()) // group) % window
    expected = []
    for line in np.split(np.arange(len(kept)), corpus.lines[1:-1]):
        places = line[kept[line]]
        ids = corpus.ids[places].tolist()
        for i, reach in enumerate(reaches[places]):
            expected.append((ids[max(i - reach, 0) : i], ids[i], ids[i + 1 : i + 1 + reach]))

    found = []
    for pieces in np.array_split(cut_lines(corpus.lines), chunks):
        words, windows = (
            part.tolist() for part in lay_windows(task, replace(job_of(pieces), turn=turn))
        )
        found += [(words[a:b], words[b], words[b + 1 : c]) for a, b, c in windows]
    assert found == expected


def test_over_a_few_turns_each_token_stays_in_close_to_its_share(encoded):
    corpus = encoded([list(range(2000))], min_count=1)  # each token is a word of its own
    task = make_task(corpus, resolve({"window": 3, "sample": 0}))
    task = replace(task, keep_chances=np.full(2000, int(0.3 * CERTAIN)))
    stays = np.zeros(len(corpus.keys))
    for turn in range(13):
        words, windows = lay_windows(task, replace(job_of(cut_lines(corpus.lines)), turn=turn))
        stays[words[windows[:, 1]]] += 1
    assert stays.mean() == pytest.approx(13 * 0.3, rel=0.03)
    assert stays.std() < 0.6  # independent draws would give 1.65


def test_subsampling_follows_word2vec(corpus):
    task = make_task(corpus, resolve({"sample": 1e-2, "window": 10}))
    words, windows = lay_windows(task, job_of(cut_lines(corpus.lines)))
    threshold = 1e-2 * len(corpus.ids)
    expected = np.minimum((np.sqrt(corpus.counts / threshold) + 1) * threshold, corpus.counts)
    assert (abs(np.bincount(words[windows[:, 1]]) - expected) < 4 * np.sqrt(expected)).all()
    np.testing.assert_allclose(task.penalty_shares, expected**0.5 / expected, rtol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_the_alias_table_holds_the_distribution(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(1, 300))
    weights = [random.zipf(1.5, size) ** 0.75, np.ones(size), random.integers(1, 4, size)][seed % 3]
    table = np.empty(size, np.int64)
    fill_alias_table(weights / weights.mean(), table)
    np.testing.assert_allclose(alias_shares(table), weights / weights.sum(), rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(("negative", "exponent"), [(1, 0.75), (4, -0.5), (5, 0.75), (14, 0)])
@pytest.mark.parametrize("group", [1, 3])
def test_negatives_follow_the_counts_and_spare_the_centre(corpus, negative, exponent, group):
    options = {"negative": negative, "ns_exponent": exponent, "sample": 0, "window": 10}
    task = replace(make_task(corpus, resolve(options)), group=group)
    words, windows = lay_windows(task, job_of(cut_lines(corpus.lines)))
    spans, targets, labels, weights = choose_targets(task, 7, words, windows)
    negatives = targets[spans[:, :1] + group + np.arange(negative)]

    for number, centre in enumerate(words[windows[:3000, 1]]):
        own = slice(*spans[number // group])
        weight = weights.reshape(group, -1)[number % group, own].astype(int)
        assert np.repeat(targets[own], weight * (labels[own] == 1)).tolist() == [centre]
        drawn = [word for word in negatives[number // group] if word != centre]
        assert np.repeat(targets[own], weight * (labels[own] == 0)).tolist() == drawn

    noise = corpus.counts.astype(float) ** exponent
    expected = negatives.size * noise / noise.sum()
    assert (abs(np.bincount(negatives.ravel()) - expected) < 12 * np.sqrt(expected)).all()
    assert (choose_targets(task, 8, words, windows)[1][:600] != targets[:600]).any()
