"""How well `score` tells documents apart, beside counting the seeds and beside LSS."""

import csv
import lzma
import re
from collections import Counter
from functools import cache

import numpy as np
from harness import print_heading, print_row, silence_warnings, tokenize
from planted import write_table
from scipy.stats import mannwhitneyu

import robustgram

TURNEY_SEEDS = (
    "good nice excellent positive fortunate correct superior",
    "bad nasty poor negative unfortunate wrong inferior",
)
CRITICS_SEEDS = "great wonderful superb", "awful boring terrible"
# Each subject's seeds, and the words that mark it in an article's first sentence.
_SUBJECTS = {
    "movie actor director": "film",
    "guitar songs concert": "album band singer song musician composer",
    "population river district": "city town village county island",
    "cells animals leaves": "species genus plant disease protein",
    "troops soldiers attack": "battle war military army navy",
    "team league championship": "football baseball cricket racing olympic hockey tennis",
    "election parliament vote": "politician president minister party",
    "code users data": "computer software programming protocol",
    "equation proof function": "mathematics mathematician theorem physics physicist",
}
_ARTICLE_WORDS = 400
_N_CODED = 100
_N_SAMPLES = 50


@cache
def reviews(bench):
    """The reviews' texts, and whether each (n_reviews,) is positive."""
    with lzma.open(bench.data / "movie-reviews.csv.xz", "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], np.array([row["sentiment"] == "pos" for row in rows])


def _auc(scores, is_positive):
    scores = np.nan_to_num(scores)
    statistic = mannwhitneyu(scores[is_positive], scores[~is_positive]).statistic
    return statistic / is_positive.sum() / (~is_positive).sum()


def _by_counting(counts, towards, away_from):
    """Each document's seeds of one pole less those of the other, over its length."""
    return [
        (sum(count[word] for word in towards) - sum(count[word] for word in away_from))
        / max(count.total(), 1)
        for count in counts
    ]


def _by_lss(counts, model, towards, away_from):
    """Latent semantic scaling: the mean cosine of a document's tokens with the seeds."""
    vectors = model.vectors / np.linalg.norm(model.vectors, axis=1, keepdims=True)
    direction = np.zeros(model.vector_size)
    for sign, pole in ((1, towards), (-1, away_from)):
        rows = [model.key_to_index[word] for word in pole if word in model]
        direction += sign * vectors[rows].sum(axis=0) / max(len(rows), 1)
    polarity = dict(zip(model.index_to_key, (vectors @ direction).tolist(), strict=True))
    scores = []
    for count in counts:
        known = [word for word in count if word in polarity]
        n_known = sum(count[word] for word in known)
        scores.append(sum(count[word] * polarity[word] for word in known) / max(n_known, 1))
    return scores


def _print_comparison(name, studies, counts, tasks):
    """A row of mean AUCs. A task is the seeds of both poles, and each document's true label."""
    aucs = []
    for study in studies:
        for towards, away_from, labels in tasks:
            ours = study.score(towards, away_from or None).documents.scores
            by_lss = _by_lss(counts, study.model, towards, away_from)
            by_counting = _by_counting(counts, towards, away_from)
            aucs.append([_auc(scores, labels) for scores in (by_counting, by_lss, ours)])
    print_row(name, *(f"{auc:.3f}" for auc in np.mean(aucs, axis=0)))


def _studies(bench, texts):
    """A study for each of several seeds of training, and a Counter of each document's words."""
    studies = [
        robustgram.Study(texts, seed=seed, threads=bench.threads) for seed in range(bench.repeats)
    ]
    return studies, [Counter(tokenize(text)) for text in texts]


def coded_reviews(bench, n_samples, **columns):
    """A table of the reviews, whose columns code0, code1... each code a random hundred."""
    texts, is_positive = reviews(bench)
    random = np.random.default_rng(0)
    for sample in range(n_samples):
        is_coded = random.permutation(len(texts)) < _N_CODED
        columns[f"code{sample}"] = np.where(is_coded, np.where(is_positive, "pos", "neg"), "")
    return write_table(bench, **columns, text=texts)


def concepts(bench):
    silence_warnings()
    print_heading("The AUC of documents' scores", "Task", "Counting the seeds", "LSS", "`score`")
    texts, is_positive = reviews(bench)
    studies, counts = _studies(bench, texts)
    for name, (towards, away_from) in {"Turney's": TURNEY_SEEDS, "critics'": CRITICS_SEEDS}.items():
        task = towards.split(), away_from.split(), is_positive
        _print_comparison(f"Reviews, {name} seeds", studies, counts, [task])

    study = robustgram.Study(coded_reviews(bench, _N_SAMPLES), model=studies[0].model)
    aucs = []
    for sample in range(_N_SAMPLES):
        result = study.score(coded=f"code{sample}", learn=True, cluster="none")
        aucs.append((_auc(result.documents.scores, is_positive), result.agreement.auc))
    true_auc, reported_auc = np.mean(aucs, axis=0)
    print_row(
        f"Reviews, learnt from {_N_CODED}", "", "", f"{true_auc:.3f} ({reported_auc:.3f} reported)"
    )

    articles = [text for text in bench.raw().read_text("utf-8").split("\n\n") if text.strip()]
    leads, _, bodies = zip(*(article.partition(". ") for article in articles), strict=True)
    bodies = [" ".join(body.split(" ")[:_ARTICLE_WORDS]) or "none" for body in bodies]
    tasks = []
    for seeds, marks in _SUBJECTS.items():
        pattern = re.compile(rf"\b({marks.replace(' ', '|')})\b", re.IGNORECASE)
        tasks.append((seeds.split(), [], np.array([bool(pattern.search(lead)) for lead in leads])))
    _print_comparison("Nine subjects of articles", *_studies(bench, bodies), tasks)
