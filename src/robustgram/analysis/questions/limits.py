"""Say what a question cannot show: too little text, too few documents, or words that are rare."""

import math

import numpy as np

from ...runtime.arrays import Longs
from ...runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..design.groups import MOST_GROUPS, Groups
from ..regression.splits import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ..regression.wild import least_p
from ..sample import Sample
from ..study.data import StudyData
from ..study.word_sets import WordSet

FEWEST_TOKENS = 1000  # on each side, to train on
_ENOUGH = 20, 20_000  # documents and tokens on a side, below which little can be found
_SMALL_P = 0.001


def check_fdr(fdr: object) -> None:
    if not (isinstance(fdr, float) and 0.001 <= fdr < 1):
        raise UsageError(f"--fdr must be a number from 0.001 to below 1, not {fdr!r}.")


def common_words(study: StudyData) -> list[WordSet]:
    """The words that could have --min-count uses on two sides."""
    corpus, options = study.corpus, study.options
    rows = np.flatnonzero(corpus.counts >= 2 * options.min_count)[options.drop_top :]
    return [WordSet(corpus.keys[row], own) for row, own in zip(rows, rows[:, None], strict=True)]


def clusters_by_group(sample: Sample) -> list[int]:
    of = sample.groups[sample.documents]
    return [len(np.unique(sample.clusters[of == group])) for group in range(len(sample.tokens))]


def check_sides(sample: Sample, groups: Groups) -> None:
    """Refuse two sides if one is too small, and warn if one is small."""
    if len(groups.names) > 2:
        return
    least = FEWEST_TOKENS if sample.study.own_model else 0
    documents = np.bincount(sample.groups[sample.documents], minlength=2)
    for side, clusters in enumerate(clusters_by_group(sample)):
        name, size, tokens = groups.span(side, side), documents[side], int(sample.tokens[side])
        has = f"it has {counted(tokens, 'token')} in {counted(size, 'document')}"
        if size < FEWEST_DOCUMENTS or tokens < least:
            needs = f"{least:,} in {FEWEST_DOCUMENTS}" if least else f"{FEWEST_DOCUMENTS} documents"
            raise RobustgramError(
                f"The side {name} is too small to judge: {has}, and needs at least {needs}. "
                "Add text, or part long files into chapters."
            )
        if clusters < FEWEST_CLUSTERS:
            raise RobustgramError(
                f"The side {name} is one cluster, so what is its own cannot be told from what is "
                "the side's. Add text, or leave out --cluster and speak of these texts only."
            )
        if size < _ENOUGH[0] or tokens < _ENOUGH[1]:
            warn(f"The side {name} is small: {has}. A word that is not marked may still differ.")


def check_groups(sample: Sample, groups: Groups) -> None:
    """Refuse more groups than can be listed, and warn of those that were cut into passages."""
    if len(groups.names) > MOST_GROUPS:
        raise RobustgramError(
            f"--by gives {len(groups.names):,} groups, and at most {MOST_GROUPS:,} can be listed. "
            "Join some with --step, or pick some with --where."
        )
    if cut := [groups.span(at, at) for at in sorted(sample.cut)]:
        warn(
            f"{some(cut)}: under {FEWEST_DOCUMENTS} documents, or ones that run on from one "
            "another, so the intervals are from passages, and say nothing of how other texts would "
            "differ."
        )


def check_floor(sample: Sample, tests: int, fdr: float) -> float:
    """The lowest possible p, with a warning if it is not small, or too large for a discovery."""
    size, needed = len(np.unique(sample.clusters)), fdr / tests / (math.log(tests) + 1)
    if (floor := float(least_p(size))) > min(_SMALL_P, needed):
        noun = "clusters" if sample.design.clusters else "documents"
        sides = clusters_by_group(sample) if len(sample.tokens) == 2 else []
        held = " and ".join(map(str, sides)) if sum(sides) == size else f"only {size}"
        outcome = f" Among {counted(tests, 'test')}, a word that alone differs needs {needed:.1g}."
        warn(
            f"With {held} {noun}, no p-value can be below {floor:.2g}, however much a word differs."
            f"{outcome if floor > needed else ''} Add {noun}"
            f"{', or name a few words with --words' if needed < floor <= fdr else ''}."
        )
    return floor


def need(sample: Sample, where: str) -> str:
    """What a word must have to be judged."""
    uses = counted(sample.study.options.min_count, "use")
    clusters = f" of {FEWEST_CLUSTERS} clusters" if sample.design.clusters else ""
    return f"A word needs {uses} in {FEWEST_DOCUMENTS} documents{clusters} {where}."


def explain_rare(
    sample: Sample, groups: Groups, words: list[tuple[WordSet, Longs]], stop: bool
) -> list[str]:
    """Why each word cannot be judged, from its counts. It is a warning, or with `stop` an error."""
    found = [np.flatnonzero(counts) for _, counts in words]
    why = [f"only in {groups.span(*at, *at)}" if len(at) == 1 else "too rare" for at in found]
    names = [word.name for word, _ in words]
    lone = [f"{n!r} occurs {r}. " for n, r in zip(names, why, strict=True) if r != "too rare"]
    controlled = ", and in documents that agree in --control" if sample.design.terms[1:] else ""
    message = f"Too rare to judge: {some(names, 20) or 'every word'}. {''.join(lone[:20])}"
    message += need(sample, f"on each side{controlled}")
    if stop:
        raise RobustgramError(f"{message} Add text.")
    if words:
        warn(message)
    return why
