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
from robustgram.analysis.design.factors import term_name
from robustgram.analysis.design.formulas import Formula
from robustgram.analysis.design.roles import ColumnRoles
from robustgram.analysis.questions.compare.comparer import Comparer
from robustgram.analysis.questions.regress.estimator import Estimator
from robustgram.analysis.questions.steps.batches import map_in_batches, observe_batch
from robustgram.analysis.questions.steps.groups import group_design_of
from robustgram.analysis.questions.steps.limits import testable_words
from robustgram.analysis.questions.steps.observer import observer_of
from robustgram.analysis.study.choices import VectorArguments
from robustgram.analysis.study.opening import StudyRequest, open_study
from robustgram.corpus.encoded import Extras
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
    request = StudyRequest(
        {"threads": bench.threads}, Progress(), Extras(every_column=True), VectorArguments(model)
    )
    return open_study([table(bench, **shuffled)], request)


def _tested(study, words, column, term, control, cluster):
    """Each word's p for the term under test, as `regress` or `compare` works it out."""
    formula = TERMS[term][1]
    if formula:
        return _p_of_regress(study, words, formula.format(column), control, cluster)
    return _p_of_compare(study, words, ColumnRoles.of_arguments(column, None, control, cluster))


def _p_of_regress(study, words, tested_formula, control, cluster):
    formula = Formula(f"{tested_formula} + {control or 1}")
    design = formula.design(study.columns(formula.flags(cluster)), cluster, study.options)
    tested_name = tested_formula.replace(" * ", ":")
    (tested_term,) = [term for term in design.terms if term_name(term) == tested_name]
    observer = observer_of(study, design, "remove")
    estimator = Estimator(observer, design, study.options.min_count)

    def estimate(batch):
        rows = estimator.estimate_term(batch, observe_batch(observer, batch), tested_term)
        return [rows.get(index) for index in range(len(batch))]

    return [row.p for row in map_in_batches(study, observer, words, estimate) if row]


def _p_of_compare(study, words, roles):
    group_design = group_design_of(study, roles)
    observer = observer_of(study, group_design.for_comparing(), "remove")
    comparer = Comparer(observer, group_design, study.options.min_count)
    findings = map_in_batches(study, observer, words, comparer.measure)
    return [finding.row.p for finding in findings if finding]


def designs(bench, runs=RUNS, wanted=CASES):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    model, results = robustgram.load(demo_model(bench)), {case: [] for case in wanted}
    for run in range(runs):
        study = _study(bench, run, model)
        words = testable_words(study)[run % 10 :: 10]
        for case, own in results.items():
            own.append(_tested(study, words, f"x{CASES.index(case)}", *case))
    columns = "Term", "Control", "Cluster", "Words", f"Runs of {runs} with a discovery"
    heading("Nothing differs, in each design", *columns, "p ≤ 0.05", "p ≤ 0.001")
    for (term, control, cluster), own in results.items():
        p = np.concatenate(own)
        found = sum(false_discovery_control(each, method="by").min() <= 0.05 for each in own)
        shares = (f"{np.mean(p <= 10**-d if d > 1 else p <= 0.05):.{d}%}" for d in (1, 3))
        row(term, control or "", cluster or "", len(p) // runs, found, *shares)
