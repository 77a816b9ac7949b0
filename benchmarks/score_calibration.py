"""Whether the p-values, intervals and standard errors of `score` mean what they say."""

from collections import Counter, defaultdict
from itertools import product

import designs
import numpy as np
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import article_samples, demo_messages, demo_model, wikipedia_model, write_table
from scores import CRITICS_SEEDS, coded_reviews, reviews

import robustgram

_N_CONCEPTS = 400
_RUNS_OF_DESIGNS = 40
_CONCEPTS_PER_RUN = 5
_RUNS_OF_CORRECTION = 400
_FEWEST_USES = 30  # of a random seed
_NORMAL_QUANTILE = 1.96


def _common_words(texts):
    counts = Counter(word for text in texts for word in text.split())
    return [word for word, count in counts.most_common()[100:] if count >= _FEWEST_USES]


def _random_seeds(words, random):
    """Three words, and in half of the draws three more for an opposite pole."""
    seeds = random.choice(words, 6, replace=False).tolist()
    return seeds[:3], seeds[3:] if random.random() < 0.5 else None


def remarkable(bench):
    """How often the differences of random concepts in the demo are called remarkable."""
    silence_warnings()
    messages = demo_messages(bench)
    columns = {"year": messages.years, "speaker": messages.speakers, "party": messages.parties}
    table = write_table(bench, **columns, text=messages.texts)
    study = robustgram.Study(table, model=demo_model(bench), threads=bench.threads)
    words = _common_words(messages.texts)
    print_heading("Random concepts in the demo", "Groups", "p ≤ 0.05", "Remarkable")
    questions = {
        "Periods of 20 years": {"by": "year", "step": 20},
        "Years": {"by": "year"},
        "All parties": {"by": "party"},
    }
    for name, flags in questions.items():
        random = np.random.default_rng(0)
        tests = [
            study.score(*_random_seeds(words, random), **flags).test for _ in range(_N_CONCEPTS)
        ]
        p_share = share_at_most([test.p for test in tests], 0.05)
        print_row(name, f"{p_share:.1%}", f"{np.mean([test.remarkable for test in tests]):.1%}")


def score_designs(bench):
    """The test of random concepts where nothing differs, under each control and cluster."""
    silence_warnings()
    model = robustgram.load(demo_model(bench))
    terms = "Two groups", "Five groups", "Ordered groups"
    cases = list(product(terms, designs.CONTROLS, designs.CLUSTERS))
    words = _common_words(demo_messages(bench).texts)[:1000]
    p_values = defaultdict(list)
    for run in range(_RUNS_OF_DESIGNS):
        random = np.random.default_rng(run)
        study = robustgram.Study(designs.make_table(bench, run), model=model, threads=bench.threads)
        for case, _ in product(cases, range(_CONCEPTS_PER_RUN)):
            _, control, cluster = case
            flags = {"control": [control, "none"], "cluster": cluster or "none"}
            test = study.score(
                *_random_seeds(words, random), by=designs.column_name(case), **flags
            ).test
            p_values[case] += [test.p] if test else []
    print_heading("Scores where nothing differs", "Term", "Control", "Cluster", "Tests", "p ≤ 0.05")
    for case, values in p_values.items():
        print_row(*(part or "" for part in case), len(values), f"{share_at_most(values, 0.05):.1%}")


def score_intervals(bench):
    """Whether groups' intervals hold the mean of all articles, and whether halves agree."""
    silence_warnings()
    model = robustgram.load(wikipedia_model(bench))
    articles = article_samples(bench, 5 * 10**6)[0]
    words = _common_words(articles)[:3000]
    random = np.random.default_rng(0)
    # The articles are the population, and so their mean score is 0.
    sizes = 5, 15, 50
    columns = {
        f"of{size}": [f"g{rank // size}" for rank in random.permutation(len(articles))]
        for size in sizes
    }
    study = robustgram.Study(write_table(bench, **columns, text=articles), model=model)
    print_heading("Intervals of scores", "Figure", "Hold the truth")
    for size in sizes:
        holds_zero = []
        for _ in range(20):
            rows = study.score(*_random_seeds(words, random), by=f"of{size}", cluster="none")
            holds_zero += [row.low <= 0 <= row.high for row in rows if row.low is not None]
        print_row(f"The mean of {size} articles", f"{np.mean(holds_zero):.1%}")

    for name, texts in {"article": articles, "review": reviews(bench)[0]}.items():
        halves = []
        for tokens in map(str.split, texts):
            halves += [" ".join(tokens[: len(tokens) // 2]), " ".join(tokens[len(tokens) // 2 :])]
        study = robustgram.Study(halves, model=model)
        agree = []
        for _ in range(20):
            documents = study.score(*_random_seeds(words[:1000], random)).documents
            gaps = abs(documents.scores[::2] - documents.scores[1::2])
            errors = np.hypot(documents.standard_errors[::2], documents.standard_errors[1::2])
            agree += list((gaps <= _NORMAL_QUANTILE * errors)[np.isfinite(gaps)])
        print_row(f"The two halves of one {name}", f"{np.mean(agree):.1%}")


def corrected(bench):
    """Whether the corrected shares from 100 coded reviews hold the share in all the reviews."""
    silence_warnings()
    _, is_positive = reviews(bench)
    random = np.random.default_rng(1)
    # One paper's reviews are mostly good, and the other's mostly bad.
    papers = np.where(random.random(len(is_positive)) < np.where(is_positive, 0.85, 0.15), "a", "b")
    truths = {"all": is_positive.mean()} | {
        name: is_positive[papers == name].mean() for name in "ab"
    }
    study = robustgram.Study(
        coded_reviews(bench, _RUNS_OF_CORRECTION, paper=papers), threads=bench.threads
    )
    directions = {
        "Good seeds": {"towards": CRITICS_SEEDS[0].split(), "away_from": CRITICS_SEEDS[1].split()},
        "Useless seeds": {"towards": ["car", "street"]},
        "Learnt": {"learn": True},
    }
    columns = "Hold the truth", "Mean width", "The difference holds", "p ≤ 0.05", "Suspected"
    print_heading("Corrected shares", "Direction", "Groups", *columns)
    for (name, direction), by in product(directions.items(), (None, "paper")):
        holds, widths, differences_hold, p_values, is_suspected = [], [], [], [], []
        for run in range(_RUNS_OF_CORRECTION):
            flags = {"coded": f"code{run}", "random_sample": True, "cluster": "none", "by": by}
            result = study.score(**direction, **flags)
            is_suspected.append(any("do not look like" in warning for warning in result.warnings))
            for row in result:
                truth = truths[row.group] if result.counted_code == "pos" else 1 - truths[row.group]
                holds.append(row.corrected_low <= truth <= row.corrected_high)
                widths.append(row.corrected_high - row.corrected_low)
            if by:
                test = result.corrected_test
                truth = (truths["b"] - truths["a"]) * (1 if result.counted_code == "pos" else -1)
                differences_hold.append(test.change_low <= truth <= test.change_high)
                p_values.append(test.p)
        of_test = (
            (f"{np.mean(differences_hold):.1%}", f"{share_at_most(p_values, 0.05):.1%}")
            if by
            else ("", "")
        )
        print_row(
            name,
            by or "",
            f"{np.mean(holds):.1%}",
            f"{np.mean(widths):.3f}",
            *of_test,
            f"{np.mean(is_suspected):.1%}",
        )
