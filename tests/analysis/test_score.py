"""`score` gives what its formula says, finds planted differences, and explains itself."""

import csv
import json
import pickle

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError
from robustgram.analysis.questions.score import documents as documents_module
from robustgram.analysis.questions.score import groups as groups_module
from robustgram.analysis.questions.score import verdict
from robustgram.runtime import spool

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")

TOPICS = "abcdefgh"
SEEDS = ["a1", "a2", "a3"]


def text_with(share_of_a, random, n_lines=12):
    """Each line has one of the topics that the made-up model knows."""
    chances = [share_of_a, *[(1 - share_of_a) / 7] * 7]
    word_chances = 1 / np.arange(2, 42) / (1 / np.arange(2, 42)).sum()
    lines = []
    for topic in random.choice(list(TOPICS), n_lines, p=chances):
        lines.append(" ".join(f"{topic}{rank}" for rank in random.choice(40, 10, p=word_chances)))
    return "\n".join(lines)


@pytest.fixture(scope="module")
def letters(made_up):
    """The topic a rises with the year, which is not the order of the rows. A third is coded."""
    random = np.random.default_rng(0)
    years = random.integers(1900, 1940, 240)
    texts = [text_with(0.02 + (year - 1900) / 100, random) for year in years]
    shares = np.array([text.count("a") / 120 for text in texts])
    codes = np.where(np.arange(240) % 3 == 0, np.where(shares > 0.2, "farming", "other"), "")
    table = made_up.table(
        year=years, side=["x", "y"] * 120, code=codes, tilt=["-0.5", "=1+1"] * 120, text=texts
    )
    return robustgram.Study(table, model=made_up.model), table, texts, shares


def plain_scores(texts, model, towards, away_from):
    documents = [text.split() for text in texts]
    words, counts = np.unique(np.concatenate(documents), return_counts=True)
    weights = dict(zip(words, 1e-3 / (1e-3 + counts / counts.sum()), strict=True))
    units = {word: model[word] / np.linalg.norm(model[word]) for word in words}
    masses = counts * [weights[word] for word in words]
    centre = np.average([units[word] for word in words], axis=0, weights=masses)

    def pole(seeds):
        return np.mean(
            [(units[s] - centre) / np.linalg.norm(units[s] - centre) for s in seeds], axis=0
        )

    direction = pole(towards) - (pole(away_from) if away_from else 0)
    scores = []
    for document in documents:
        along = np.array([(units[word] - centre) @ direction for word in document])
        scores.append(np.average(along * abs(along), weights=[weights[word] for word in document]))
    return (scores - np.mean(scores)) / np.std(scores, ddof=1)


@pytest.mark.parametrize("away_from", [None, ["b1", "c4"]])
@pytest.mark.parametrize("block", [53, spool.BLOCK])
def test_the_scores_are_the_formulas_in_the_order_of_the_rows(
    letters, made_up, monkeypatch, away_from, block
):
    study, _, texts, _ = letters
    monkeypatch.setattr(spool, "BLOCK", block)
    monkeypatch.setattr(documents_module, "_DOCUMENTS_AT_A_TIME", 7)
    result = study.score(SEEDS, away_from, by="side")
    expected = plain_scores(texts, made_up.model, SEEDS, away_from)
    assert result.documents.scores == pytest.approx(expected, abs=1e-4)
    assert [row.score for row in result] == pytest.approx(
        [expected[0::2].mean(), expected[1::2].mean()], abs=1e-4
    )
    assert result.test.change == pytest.approx(result[1].score - result[0].score)


def test_other_directions_are_summed_as_the_concept_is(letters, monkeypatch):
    study, *_ = letters
    monkeypatch.setattr(groups_module, "_MOST_SUMS", 9000)
    compared = []

    def sums_along(data, grouping, scores, concept, directions):
        own = groups_module.sums_along(data, grouping, scores, concept, concept.direction[None])
        compared.append((own, grouping.sum_by_cell(scores.means[grouping.documents])))
        return groups_module.sums_along(data, grouping, scores, concept, directions)

    monkeypatch.setattr(verdict, "sums_along", sums_along)
    study.score(SEEDS, by="year", step=10)
    ((by_tallies, by_documents),) = compared
    assert by_tallies == pytest.approx(by_documents, abs=1e-6)


def test_a_planted_trend_is_found_and_explained(letters):
    study, _, _, shares = letters
    result = study.score(SEEDS, by="year", step=10)
    assert np.corrcoef(result.documents.scores, shares)[0, 1] > 0.9
    assert (result.test.difference, result.test.p < 1e-6) == ("rising", True)
    assert {word[0] for word in result.upper.words + result.upper.suggestions} == {"a"}
    assert not set(result.upper.suggestions) & set(SEEDS)
    assert all(passage.passage.count("a") > 50 for passage in result.upper.passages)
    assert all(passage.passage.count("a") < 20 for passage in result.lower.passages)
    assert result.warnings == []
    assert pickle.loads(pickle.dumps(result)).documents.to_dicts() == result.documents.to_dicts()


def test_few_random_concepts_are_remarkable_though_most_follow_the_year(letters, made_up):
    study, *_ = letters
    random = np.random.default_rng(0)
    words = [f"{topic}{rank}" for topic in TOPICS for rank in range(40)]
    draws = [random.choice(words, 4, replace=False).tolist() for _ in range(100)]
    tests = [study.score(seeds, by="year", step=10).test for seeds in draws]
    assert np.mean([test.p <= 0.05 for test in tests]) > 0.5
    assert np.mean([test.remarkable for test in tests]) <= 0.12


def test_a_seed_that_does_not_fit_and_one_that_decides_are_named(letters):
    study, *_ = letters
    result = study.score([*SEEDS, "e1"])
    assert [seed.word for seed in result.seeds if seed.fit < 0.85] == ["e1"]
    assert "do not agree" in result.warnings[0]
    assert "'e1'" in result.warnings[0]
    result = study.score(["a1", "e1"])
    assert result.seeds[0].decides
    assert any("decides the result" in warning for warning in result.warnings)


def test_sets_and_phrases_are_seeds(letters):
    study, _, _, shares = letters
    for seed in ("a1|a2", "a1?", "a0 a1"):
        assert np.corrcoef(study.score(seed).documents.scores, shares)[0, 1] > 0.8


def test_short_documents_get_a_reason_and_copies_count_once(letters, made_up):
    _, _, texts, _ = letters
    result = robustgram.score([*texts, "a1 a2 zzz", "", texts[0]], SEEDS, model=made_up.model)
    *_, short, empty, copy = result.documents
    assert (short["score"], short["standard_error"], short["known_tokens"]) == (None, None, 2)
    assert "too little text" in short["note"]
    assert "too little text" in empty["note"]
    assert (copy["repeated"], copy["score"]) == (True, result.documents.scores[0])
    assert result[0].documents == len(texts)


@pytest.mark.parametrize("direction", [{"towards": SEEDS}, {"learn": True}])
def test_a_coding_checks_and_corrects_the_scores(letters, direction):
    study, _, _, shares = letters
    result = study.score(**direction, coded="code", random_sample=True, by="side")
    assert result.agreement.coded == 80
    assert result.agreement.auc_low < result.agreement.auc > 0.9
    assert result.learnt_agreement.auc > 0.9
    # Seeds say which name is the concept. Without them, it is the later in the alphabet.
    assert result.counted_code == ("other" if "learn" in direction else "farming")
    for row, own_shares in zip(result, (shares[0::2], shares[1::2]), strict=True):
        truth = np.mean((own_shares > 0.2) == (result.counted_code == "farming"))
        assert row.coded == 40
        assert row.corrected == pytest.approx(truth, abs=0.15)
        assert row.corrected_low < row.corrected < row.corrected_high


def test_a_direction_learnt_from_nonsense_does_not_seem_to_agree(letters, made_up):
    _, _, texts, _ = letters
    random = np.random.default_rng(0)
    codings = {f"code{number}": random.integers(2, size=len(texts)) for number in range(8)}
    study = robustgram.Study(made_up.table(**codings, text=texts), model=made_up.model)
    aucs = [study.score(coded=name, learn=True).agreement.auc for name in codings]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.06)


def test_coding_only_the_clear_cases_is_noticed(letters, made_up):
    _, _, texts, shares = letters
    is_clear = (shares == 0) | (shares > 0.4)
    table = made_up.table(code=np.where(is_clear, np.where(shares, "1", "0"), ""), text=texts)
    result = robustgram.score(table, SEEDS, coded="code", random_sample=True, model=made_up.model)
    assert any("do not look like a random sample" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs a concept"),
        ({"away_from": "a1"}, "needs a concept"),
        ({"towards": "a1", "away_from": "a1"}, "Both poles have 'a1'"),
        ({"towards": "zzz"}, "lacks 1 word"),
        ({"learn": True}, "need a coding"),
        ({"towards": "a1", "coded": "code", "learn": True}, "in place of seed words"),
        ({"towards": "a1", "coded": "nothing"}, "--coded"),
        ({"towards": "a1", "coded": "code", "where": "code=other"}, "just two names"),
        ({"towards": "a1", "coded": "code", "random_sample": True, "by": "year"}, "10 coded"),
    ],
)
def test_bad_questions_are_refused(letters, arguments, message):
    with pytest.raises(RobustgramError, match=message):
        letters[0].score(**arguments)


def test_the_command_prints_saves_and_draws(letters, made_up, command, tmp_path):
    study, table, _, _ = letters
    made_up.model.save(tmp_path / "m.model")
    asked = "score", table, "--model", "m.model", "--towards", *SEEDS, "--by", "year", "--step", 10
    outputs = "--documents", "scores.csv", "--plot", "scores.svg"
    printed = command(*asked, *outputs, "--coded", "code", "--random-sample", cwd=tmp_path).stdout
    assert "The score is rising" in printed
    assert "corrected share of farming" in printed
    assert "Corrected share" in (tmp_path / "scores.svg").read_text("utf-8")

    with (tmp_path / "scores.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    expected = study.score(SEEDS).documents
    assert [float(row["score"]) for row in rows] == pytest.approx(expected.scores)
    assert [float(row["standard_error"]) for row in rows] == pytest.approx(expected.standard_errors)
    assert [(row["side"], row["tilt"]) for row in rows[:2]] == [("x", "-0.5"), ("y", "'=1+1")]
    (first, *_) = json.loads(command(*asked, "--json", cwd=tmp_path).stdout)
    assert {"group", "score", "low", "high", "p", "usual_p", "remarkable"} <= set(first)
