"""Whether p-values hold under every kind of term, control and cluster, where nothing differs.

The texts are the demo's, whose language does change with the year and the speaker. Each case has a
made-up column to test, which has no effect of its own. That column is correlated with the case's
control, and with its clusters, so a test that ignored either would make false discoveries.

There are two kinds of cluster. Speakers are nested in the column: all of a speaker's texts have one
value. Authors are crossed with it, and have habits of their own.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from calibration import RUNS
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import (
    choose_swaps,
    demo_messages,
    demo_model,
    number_values,
    random_excerpts,
    swap_in_some,
    swap_words,
    widespread_words,
    write_table,
)
from scipy.stats import false_discovery_control

import robustgram
from robustgram.analysis.design.factors import term_name
from robustgram.analysis.design.formulas import Formula
from robustgram.analysis.design.roles import ColumnRoles
from robustgram.analysis.questions.compare.comparer import Comparer
from robustgram.analysis.questions.regress.estimator import Estimator
from robustgram.analysis.questions.regress.regress import design_of
from robustgram.analysis.questions.steps.batches import map_in_batches, observe_batch
from robustgram.analysis.questions.steps.groups import group_design_of
from robustgram.analysis.questions.steps.limits import testable_words
from robustgram.analysis.questions.steps.observer import observer_of
from robustgram.analysis.statistics.pooled_null import judge
from robustgram.analysis.statistics.score_bootstrap import draws_per_word
from robustgram.analysis.study.choices import VectorArguments
from robustgram.analysis.study.opening import StudyRequest, open_study
from robustgram.corpus.encoded import Extras
from robustgram.runtime.progress import Progress

_RUNS_WITH_DEFAULTS = 100  # since 20 runs cannot tell 1 discovery in 20 from 1 in 10
_ERA_YEARS = 50


class _Term(NamedTuple):
    """A kind of column to test."""

    make_column: Callable  # from a hidden number (n_texts,) for each text, to the column's values
    formula: str | None  # for `regress`, with {} for the column's name. None means `compare`.


def _letters(hidden, cuts):
    """The letter a for each hidden number below the first cut, b up to the next, and so on."""
    return np.array(list("abcde"))[np.digitize(hidden, cuts)]


TERMS = {
    "Two groups": _Term(lambda hidden: np.where(hidden > 0.3, "a", "b"), None),
    "Five groups": _Term(lambda hidden: _letters(hidden, [-1, -0.3, 0.3, 1]), None),
    "Ordered groups": _Term(lambda hidden: np.rint(10 * hidden), None),
    "Three levels": _Term(lambda hidden: _letters(hidden, [-0.5, 0.5]), "{}"),
    "A slope": _Term(lambda hidden: np.round(hidden, 3), "{}"),
    "An interaction": _Term(lambda hidden: np.where(hidden > 0, "a", "b"), "genre * {}"),
}
CONTROLS = None, "era", "year"
CLUSTERS = None, "speaker", "author"
CASES = list(product(TERMS, CONTROLS, CLUSTERS))


def column_name(case):
    return f"x{CASES.index(case)}"


def _with_habits(texts, author_ids, genre_ids, random):
    """The texts with ten pairs of words swapped by each author, and ten more in genre 1.

    `author_ids` and `genre_ids` are (n_texts,).
    """
    words = widespread_words([texts], min_texts=30)
    n_authors = author_ids.max() + 1
    author_habits = [choose_swaps(words, 10, seed=random.integers(10**6)) for _ in range(n_authors)]
    genre_habit = choose_swaps(words, 10, seed=random.integers(10**6))
    texts = swap_in_some(texts, genre_habit, genre_ids == 1)
    return [
        swap_words(text, author_habits[author_id])
        for text, author_id in zip(texts, author_ids, strict=True)
    ]


def _clustered_noise(cluster, speaker_ids, author_ids, random):
    """A standard normal number (n_texts,) for each text.

    A speaker's texts all share one, if the cluster is "speaker". An author's share a part of
    theirs, if it is "author".
    """
    noise = random.normal(size=len(speaker_ids))
    if cluster == "speaker":
        return noise[speaker_ids]
    if cluster == "author":
        noise_of_author = random.normal(size=len(author_ids))
        return 0.8 * noise + 0.6 * noise_of_author[author_ids]
    return noise


def _make_columns(bench, run, random):
    """The columns of one run's table by name: the controls, the cases', the clusters and the text.

    In every other run the authors are the speakers, and otherwise they write at all times.
    """
    texts, years, speakers, _ = demo_messages(bench)
    texts = random_excerpts(texts, 1700, random)
    speaker_ids = number_values(speakers)
    author_ids = speaker_ids if run % 2 else random.integers(24, size=len(texts))
    genre_ids = random.integers(2, size=len(texts))
    texts = _with_habits(texts, author_ids, genre_ids, random)

    mean_year_of_speaker = np.bincount(speaker_ids, weights=years) / np.bincount(speaker_ids)
    speaker_years = mean_year_of_speaker[speaker_ids]
    eras = speaker_years // _ERA_YEARS  # so that no speaker is in two eras
    columns = {
        "year": years,
        "era": [f"era {era}" for era in eras],
        "genre": np.array(["x", "y"])[genre_ids],
    }
    for case in CASES:
        term, control, cluster = case
        hidden = _clustered_noise(cluster, speaker_ids, author_ids, random)
        # The column rises with time, but only as far as the control can account for.
        if control == "era":
            hidden += _rise_with_time(eras * _ERA_YEARS + _ERA_YEARS / 2)
        elif control == "year":
            hidden += _rise_with_time(speaker_years if cluster == "speaker" else years)
        columns[column_name(case)] = TERMS[term].make_column(hidden)
    return columns | {"speaker": speakers, "author": author_ids, "text": texts}


def _rise_with_time(years):
    """A number for each year, which goes from about −1 in 1790 to about 1 in 2020."""
    return np.tanh((years - 1905) / 60)


def make_table(bench, run):
    """The table of one run, whose rows are shuffled so that their order shows no clusters."""
    random = np.random.default_rng(run)
    columns = _make_columns(bench, run, random)
    order = random.permutation(len(columns["text"]))
    shuffled = {name: np.array(values, object)[order] for name, values in columns.items()}
    return write_table(bench, **shuffled)


def _make_study(bench, run, model):
    request = StudyRequest(
        {"threads": bench.threads}, Progress(), Extras(every_column=True), VectorArguments(model)
    )
    return open_study([make_table(bench, run)], request)


def _p_values(study, words, case, uses_defaults):
    """Each word's p for the case's column, as `regress` or `compare` works it out.

    With `uses_defaults`, the case's control and cluster are not named, and have to be found.
    """
    term, control, cluster = case
    column = column_name(case)
    formula = TERMS[term].formula
    flags = {} if uses_defaults else {"control": [control, "none"], "cluster": cluster or "none"}
    roles = ColumnRoles.of_arguments(by=None if formula else column, has_groups=True, **flags)
    if formula:
        evidence = _evidence_of_regress(study, words, formula.format(column), roles)
    else:
        evidence = _evidence_of_compare(study, words, roles)
    return judge(evidence).p


def _evidence_of_regress(study, words, formula, roles):
    """The evidence on the tested term alone. To estimate the other terms would only cost time."""
    design, _ = design_of(study, Formula(formula), roles)
    tested_name = formula.replace(" * ", ":")  # of "a * b", the interaction "a:b" is tested
    (tested_term,) = [term for term in design.terms if term_name(term) == tested_name]
    observer = observer_of(study, design, "remove")
    estimator = Estimator(observer, design, study.options.min_count, draws_per_word(len(words)))

    def estimate(batch):
        findings = estimator.estimate_term(batch, observe_batch(observer, batch), tested_term)
        return [findings.get(index) for index in range(len(batch))]

    findings = map_in_batches(study, observer, words, estimate)
    return [finding.evidence for finding in findings if finding]


def _evidence_of_compare(study, words, roles):
    group_design = group_design_of(study, roles)
    observer = observer_of(study, group_design.for_comparing(), "remove")
    comparer = Comparer(observer, group_design, study.options.min_count)
    measure = partial(comparer.measure, n_draws=draws_per_word(len(words)))
    findings = map_in_batches(study, observer, words, measure)
    return [finding.evidence for finding in findings if finding]


def _has_discovery(p_values):
    """Whether any p is significant at a false discovery rate of 5%."""
    return false_discovery_control(p_values).min() <= 0.05


def designs(bench, runs=RUNS, cases=CASES, uses_defaults=False):
    silence_warnings()
    model = robustgram.load(demo_model(bench))
    p_values_by_case = {case: [] for case in cases}  # each has a list of p-values for each run
    for run in range(runs):
        study = _make_study(bench, run, model)
        words = testable_words(study)[run % 10 :: 10]
        for case in cases:
            p_values_by_case[case].append(_p_values(study, words, case, uses_defaults))

    columns = "Term", "Control", "Cluster", "Words", f"Runs of {runs} with a discovery"
    flags = "no flags" if uses_defaults else "the right flags"
    print_heading(
        f"Nothing differs, in each design, with {flags}", *columns, "p ≤ 0.05", "p ≤ 0.001"
    )
    for (term, control, cluster), p_values_by_run in p_values_by_case.items():
        p_values = np.concatenate(p_values_by_run)
        print_row(
            term,
            control if control else "",
            cluster if cluster else "",
            len(p_values) // runs,
            sum(map(_has_discovery, p_values_by_run)),
            f"{share_at_most(p_values, 0.05):.1%}",
            f"{share_at_most(p_values, 0.001):.3%}",
        )


def defaults(bench, runs=_RUNS_WITH_DEFAULTS):
    """The designs whose control and cluster the safe defaults should find by themselves."""
    cases = list(product(TERMS, (None, "year"), (None, "speaker")))
    designs(bench, runs, cases, uses_defaults=True)
