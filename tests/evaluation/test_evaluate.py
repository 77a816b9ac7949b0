import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import stats

import robustgram
from robustgram import RobustgramWarning


@pytest.fixture(scope="module")
def peer(model):
    vectors = KeyedVectors(model.vector_size)
    vectors.add_vectors(model.index_to_key, model.vectors)
    return vectors


def test_similarity_agrees_with_gensim(model, peer, tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "pairs.tsv"
    words = [*model.index_to_key, "unseen"]
    pairs = [(a, b) for a in words for b in words if a < b]
    path.write_text("".join(f"{a.title()}\t{b}\t{random.integers(9)}\n" for a, b in pairs), "utf-8")
    result = robustgram.evaluate(model, path)
    assert result.score == pytest.approx(peer.evaluate_word_pairs(path)[1].statistic, abs=1e-3)
    assert (result.kind, result.covered, result.total) == ("similarity", 153, 171)


def test_analogies_agree_with_gensim(model, peer, tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "questions.txt"
    questions = [random.choice([*model.index_to_key, "unseen"], 4, False) for _ in range(500)]
    path.write_text(": all\n" + "".join(" ".join(words) + "\n" for words in questions), "utf-8")
    result = robustgram.evaluate(model, path)
    accuracy, sections = peer.evaluate_word_analogies(path)
    assert 0 < result.score == pytest.approx(accuracy)
    assert result.covered == len(sections[-1]["correct"] + sections[-1]["incorrect"])


def test_too_little_coverage_gives_no_score(model, tmp_path):
    (tmp_path / "pairs").write_text("king queen 9\ncat dog 8\nx y 1\n")
    with pytest.warns(RobustgramWarning, match="covers 2 of 3"):
        assert robustgram.evaluate(model, tmp_path / "pairs").score is None


def test_pairs_lost_to_case_are_reported(corpus_file, tmp_path):
    (tmp_path / "pairs").write_text("King queen 9\ncat dog 8\ncat lake 1\nduke lake 2\n")
    with pytest.warns(RobustgramWarning, match="1 line could not be scored merely.*capital"):
        robustgram.evaluate(
            robustgram.train(corpus_file, tokenizer="whitespace"), tmp_path / "pairs"
        )


def test_intervals_match_a_plain_bootstrap_and_models_share_pairs(model, corpus_file, tmp_path):
    random = np.random.default_rng(0)
    pairs = [random.choice(model.index_to_key, 2, replace=False) for _ in range(80)]
    cosines = np.array([model.similarity(*pair) for pair in pairs])
    judged = np.round(cosines + random.normal(0, 0.5, 80))
    lines = [f"{a} {b} {value}" for (a, b), value in zip(pairs, judged, strict=True)]
    (tmp_path / "t").write_text("\n".join([*lines, "elf cat 1"]), "utf-8")
    samples = [
        stats.spearmanr(cosines[i], judged[i])[0] for i in random.integers(80, size=(900, 80))
    ]
    found = robustgram.evaluate(model, tmp_path / "t")
    assert (found.low, found.high) == pytest.approx(np.percentile(samples, (2.5, 97.5)), abs=0.04)
    assert found.missing == ("elf",)

    other = robustgram.train(corpus_file, lr=1e-9, drop_top=1)
    both = robustgram.evaluate(model, tmp_path / "t", against=other)
    assert both.covered == sum(model.index_to_key[0] not in pair for pair in pairs)
    assert both.against == robustgram.evaluate(other, tmp_path / "t").score
    assert 0 < both.difference_low < both.difference == both.score - both.against


def test_pairs_without_scores_are_ranked_among_all_words(model, command, model_file, tmp_path):
    nearest, *_, furthest = (word for word, _ in model.most_similar("cat", topn=99))
    (tmp_path / "t").write_text(f"word1,word2\ncat,{nearest}\ncat,{furthest}\ncat,elf\n", "utf-8")
    found = robustgram.evaluate(model, tmp_path / "t")
    assert (found.kind, found.score, found.covered) == ("pairs", 0.5, 2)
    done = command(
        "evaluate", model_file, tmp_path / "t", "--list-missing", "--against", model_file
    )
    assert "Missing from t: elf" in done.stdout
    assert "difference" in done.stdout.splitlines()[0]
    assert "the lead may be chance" in " ".join(done.stdout.split())


def test_either_of_two_answers_is_right(tmp_path):
    (tmp_path / "v").write_text("he 1 0 0\nhis 1 1 0\nshe 0 0 1\nhers 0 1 1\nher 1 0 1\nx 1 0 0\n")
    (tmp_path / "t").write_text("he his she her/hers\nhe his she elf/hers\nhe his she her/x\n")
    model = robustgram.load(tmp_path / "v")
    found = robustgram.evaluate(model, tmp_path / "t")
    assert (found.covered, found.score) == (3, pytest.approx(2 / 3))
    assert model.evaluate_word_analogies(tmp_path / "t")[0] == pytest.approx(2 / 3)


@pytest.mark.filterwarnings("error")
def test_a_thinly_covered_test_gets_a_warning(model, tmp_path):
    known = "cat dog 9\nking duke 8\ncat king 1\n"
    (tmp_path / "t").write_text(known + "elf imp 5\n")
    robustgram.evaluate(model, tmp_path / "t")
    (tmp_path / "t").write_text(known + "elf imp 5\n" * 12)
    for evaluate in (robustgram.evaluate, robustgram.Model.evaluate_word_pairs):
        with pytest.warns(robustgram.RobustgramWarning, match="only 3 of 15 pairs.*are easier"):
            evaluate(model, tmp_path / "t")
