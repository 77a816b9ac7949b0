"""Whether p-values hold under every kind of term, control and cluster, where nothing differs.

The texts are the demo's, whose language does change with the year and the speaker. The column under
test follows the control, and is dealt to whole clusters if those are nested.
"""

import warnings
from itertools import product

import numpy as np
from calibration import RUNS
from harness import heading, row
from planted import demo, demo_model, excerpts, pairs_among, spread_words, swapped, table
from scipy.stats import false_discovery_control

import robustgram
from robustgram.analysis.design.factors import name_of
from robustgram.analysis.design.formulas import Formula
from robustgram.analysis.design.groups import GroupColumns, Grouped
from robustgram.analysis.questions.changes import Comparer
from robustgram.analysis.questions.estimates import Estimator
from robustgram.analysis.questions.limits import common_words
from robustgram.analysis.sample import Sample
from robustgram.analysis.study.opening import Embedding, open_study
from robustgram.corpus.encoded import Wanted
from robustgram.runtime.progress import Progress

TERMS = {  # how a hidden number becomes the column, and the formula if it is for `regress`
    "Two groups": (lambda x: np.where(x > 0.3, "a", "b"), None),
    "Five groups": (lambda x: np.array([*"abcde"])[np.digitize(x, [-1, -0.3, 0.3, 1])], None),
    "Ordered groups": (lambda x: np.rint(10 * x), None),
    "Three levels": (lambda x: np.array([*"abc"])[np.digitize(x, [-0.5, 0.5])], "{}"),
    "A slope": (lambda x: np.round(x, 3), "{}"),
    "An interaction": (lambda x: np.where(x > 0, "a", "b"), "genre * {}"),
}
CONTROLS, CLUSTERS = (None, "era", "year"), (None, "speaker", "author")
CASES = list(product(TERMS, CONTROLS, CLUSTERS))


def _study(bench, run, model):
    """Speakers are nested in the column. Authors are crossed with it, and have habits of their own.

    In every other run the authors are the speakers, and otherwise they write at all times.
    """
    (texts, years, speakers), random = demo(bench), np.random.default_rng(run)
    texts, speaker = excerpts(texts, 1700, random), np.unique(speakers, return_inverse=True)[1]
    author = speaker if run % 2 else random.integers(24, size=len(years))
    genre, words = random.integers(2, size=len(years)), spread_words([texts], 30)
    habits = [pairs_among(words, 10, random.integers(10**6)) for _ in range(author.max() + 2)]
    texts = [
        swapped(text, habits[-1]) if on else text for text, on in zip(texts, genre, strict=True)
    ]
    texts = [swapped(text, habits[own]) for text, own in zip(texts, author, strict=True)]
    middle = (np.bincount(speaker, years) / np.bincount(speaker))[speaker]
    columns = {
        "year": years,
        "era": [f"era {at}" for at in middle // 50],
        "genre": np.array([*"xy"])[genre],
    }
    for number, (term, control, cluster) in enumerate(CASES):
        own = random.normal(size=len(years))
        if cluster == "speaker":
            own = own[speaker]
        elif cluster:
            own = 0.8 * own + 0.6 * random.normal(size=len(years))[author]
        when = {
            None: 1905,
            "era": middle // 50 * 50 + 25,
            "year": middle if cluster == "speaker" else years,
        }
        columns[f"x{number}"] = TERMS[term][0](own + np.tanh((when[control] - 1905) / 60))
    columns |= {"speaker": speakers, "author": author}
    order = random.permutation(len(years))
    shuffled = {
        name: np.array(own, object)[order] for name, own in (columns | {"text": texts}).items()
    }
    wanted, given = Wanted(every_column=True), {"threads": bench.threads}
    return open_study([table(bench, **shuffled)], wanted, Embedding(model), given, Progress())


def _tested(study, words, column, term, control, cluster):
    """Each word's p for the term under test, as `regress` or `compare` works it out."""
    columns = study.columns({name: "" for name in (column, "genre", control, cluster) if name})
    if formula := TERMS[term][1]:
        formula = formula.format(column)
        design = Formula(f"{formula} + {control or 1}").design(columns, cluster)
        estimator = Estimator(sample := Sample(study, design, "remove"))
        (tested,) = (own for own in design.terms if name_of(own) == formula.replace(" * ", ":"))

        def work(batch):
            found = estimator._figures(batch, sample.rows(batch), tested)
            return [found.get(at) for at in range(len(batch))]

        return [found["p"] for found in sample.each(words, work) if found]
    grouping = GroupColumns(column, None, [control] if control else [], cluster)
    grouped = Grouped.of(columns, grouping, study.options)
    sample = Sample(study, grouped.design(smooth=True), "remove")
    return [found.row.p for found in sample.each(words, Comparer(sample, grouped).measure) if found]


def designs(bench, runs=RUNS, wanted=CASES):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    model, results = robustgram.load(demo_model(bench)), {case: [] for case in wanted}
    for run in range(runs):
        study = _study(bench, run, model)
        words = common_words(study)[run % 10 :: 10]
        for case, own in results.items():
            own.append(_tested(study, words, f"x{CASES.index(case)}", *case))
    columns = "Term", "Control", "Cluster", "Words", f"Runs of {runs} with a discovery"
    heading("Nothing differs, in each design", *columns, "p ≤ 0.05", "p ≤ 0.001")
    for (term, control, cluster), own in results.items():
        p = np.concatenate(own)
        found = sum(false_discovery_control(each, method="by").min() <= 0.05 for each in own)
        shares = (f"{np.mean(p <= 10**-d if d > 1 else p <= 0.05):.{d}%}" for d in (1, 3))
        row(term, control or "", cluster or "", len(p) // runs, found, *shares)
