import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import logsumexp

import robustgram
from robustgram.corpus import item_cooccurrence
from robustgram.methods import defaults, event_defaults, ranking
from robustgram.options import resolve
from robustgram.runtime.arrays import unit
from robustgram.runtime.progress import Progress

pytestmark = pytest.mark.filterwarnings("ignore:.*lose to plain")


def sessions(count, seed=0):
    """Short sessions in 40 departments of 10 items. Item 0 of each is much the most popular."""
    random, chances = np.random.default_rng(seed), np.array([11, *[1] * 9]) / 20
    return [
        [f"d{home}i{item}" for item in random.choice(10, random.integers(2, 5), p=chances)]
        for home in random.integers(40, size=count)
    ]


@pytest.fixture(scope="module")
def shop():
    return robustgram.train(sessions(600))


def test_the_gradient_is_that_of_the_stated_loss(numerical_gradient):
    random, own = np.random.default_rng(0), np.array([1, 4])
    units, weights = unit(random.normal(size=(6, 3))), random.uniform(1, 3, 6)
    counts = random.random((2, 6)) * (np.arange(6) != own[:, None])

    def loss(vectors):
        vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        scores = 7 * vectors[own] @ vectors.T
        others = weights * (np.arange(6) != own[:, None])
        return -(counts * (scores - logsumexp(scores, 1, others, keepdims=True))).sum()

    found = 7 * ranking.descent_direction(units, own, csr_array(counts), weights, 7)
    np.testing.assert_allclose(found, -numerical_gradient(loss, units), atol=1e-3)


@pytest.mark.parametrize("whole", [4096, 0])
def test_ranking_puts_the_likeliest_item_first(whole, monkeypatch):
    for name, value in {
        "_MOST_EXACT_ITEMS": whole,
        "_BATCH_ITEMS": 32,
        "_SAMPLED_ITEMS": 50,
    }.items():
        monkeypatch.setattr(ranking, name, value)
    plain, ranked = (robustgram.train(sessions(1500), ranking=passes) for passes in (0, None))
    before, after = (robustgram.next_item(m, sessions(500, 1), k=1) for m in (plain, ranked))
    assert after.recall > max(0.6 * after.cooccurrence_recall, 2 * before.recall)
    assert before.cooccurrence_recall is None


def test_ranks_by_counts_match_a_plain_sort(monkeypatch):
    monkeypatch.setattr(item_cooccurrence, "KEPT", 4)
    dense = np.random.default_rng(0).poisson(0.7, (12, 12)) * (np.arange(12) != 5)[:, None]
    steps = np.argwhere(~np.eye(12, dtype=bool))

    def rank(a, b):
        beside = [c for c in np.argsort(-dense[a], kind="stable") if dense[a, c] and c != a][:4]
        return 1 + [*beside, *(c for c in range(12) if c not in (a, *beside))].index(b)

    found = item_cooccurrence.ranks(item_cooccurrence.strongest(csr_array(dense)), steps)
    assert found.tolist() == [rank(a, b) for a, b in steps]


def test_a_log_is_known_in_every_form_and_keeps_its_rare_items(shop, tmp_path):
    log, table = sessions(600), tmp_path / "log.csv"
    rows = (f"{at},{item}\n" for at, session in enumerate(log) for item in session)
    table.write_text("who,item\n" + "".join(rows))
    numbers = [[int(item[1:].replace("i", "")) for item in session] for session in log]
    others = (
        robustgram.train([" ".join(session) for session in log], epochs=1),
        robustgram.train(table, column="item", group_by="who", epochs=1),
        robustgram.train(numbers, epochs=1),
    )
    for model in (shop, *others):
        assert len(model) == len({item for session in log for item in session})
        assert {"kind": "events", "min_count": 1, "spelling": 0}.items() <= model.options.items()
    assert np.array_equal(robustgram.train(log, **shop.options).vectors, shop.vectors)


def test_flags_override_what_the_log_suggests(shop, model):
    assert len(robustgram.train(sessions(600), min_count=5, epochs=1)) < len(shop) / 2
    as_text = robustgram.train(sessions(600), kind="text", epochs=1)
    for found in (as_text.options, model.options):
        assert (found["kind"], found["min_count"], found["ranking"]) == ("text", 5, 0)


def test_a_huge_catalogue_loses_its_rarest_items(encoded, monkeypatch):
    monkeypatch.setattr(event_defaults, "MOST_ITEMS", 200)
    corpus = encoded(sessions(600))
    least = defaults.choose_vocabulary(corpus, resolve({}), min_count_given=False).min_count
    assert (corpus.counts >= least).sum() <= 200 < (corpus.counts >= least - 1).sum()


def test_the_window_is_wide_only_where_order_says_little(encoded):
    random = np.random.default_rng(0)
    walks = [(start + random.integers(1, 8, 30).cumsum()) % 900 for start in range(0, 900, 3)]
    sparse = [30 * random.integers(400) + random.permutation(30) for _ in range(600)]
    ordered, loose = (
        defaults.choose_options(
            encoded([line.tolist() for line in log]), resolve({}), Progress()
        ).window
        for log in (walks, sparse)
    )
    assert ordered == 5 < loose


def test_an_update_remembers_the_earlier_counts(shop, tmp_path):
    shop.save(tmp_path / "shop")
    new = robustgram.update(tmp_path / "shop", [["new1", "d3i0"]] * 20)
    assert new.most_similar("new1", topn=1)[0][0] == "d3i0"
    before, after = (robustgram.next_item(model, sessions(500, 1)) for model in (shop, new))
    assert after.recall > 0.9 * before.recall
    assert after.cooccurrence_recall == pytest.approx(before.cooccurrence_recall, abs=0.02)
