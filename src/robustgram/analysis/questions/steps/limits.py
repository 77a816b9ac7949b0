"""Say what a question cannot show: too little text, too few documents, or words that are rare."""

import math

import numpy as np

from ....runtime.errors import RobustgramError, counted, list_some, warn
from ...design.groups import MOST_GROUPS, Groups
from ...frame.frame import Frame
from ...numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ...queries.query import Query
from ...statistics.score_bootstrap import smallest_possible_p
from ...study.data import StudyData

_SMALL_P = 0.001  # a design that cannot reach it gets a warning, however few words are tested


def testable_words(study: StudyData) -> list[Query]:
    """The words that could have --min-count uses on each of two sides."""
    corpus = study.corpus
    word_ids = np.flatnonzero(corpus.counts >= 2 * study.options.min_count)
    word_ids = word_ids[study.options.drop_top :]  # the most frequent words have the first ids
    return [Query.of_word(corpus.keys[word], word) for word in word_ids.tolist()]


def check_groups(frame: Frame, groups: Groups) -> None:
    """Refuse more groups than can be listed, and warn of those that were cut into passages."""
    if len(groups) > MOST_GROUPS:
        raise RobustgramError(
            f"--by gives {len(groups):,} groups, and at most {MOST_GROUPS:,} can be listed. "
            "Join some with --step, or pick some with --where."
        )
    # A group with too few documents has had them cut into passages, which stand in for documents.
    cut_groups = [groups.label(group) for group in sorted(frame.units.cut_groups)]
    if cut_groups:
        warn(
            f"{list_some(cut_groups)}: under {FEWEST_DOCUMENTS} documents, or ones that run on "
            "from one another, so the intervals are from passages, and say nothing of how other "
            "texts would differ."
        )


def check_smallest_p(frame: Frame, n_tests: int, fdr: float) -> float:
    """Return the lowest p that the frame's clusters allow, with a warning if that is too high."""
    n_clusters = frame.count_clusters()
    smallest_p = float(smallest_possible_p(n_clusters))
    # If only one word differs, it needs about this p to be significant (Benjamini & Yekutieli).
    needed_p = fdr / n_tests / (math.log(n_tests) + 1)
    if smallest_p <= min(_SMALL_P, needed_p):
        return smallest_p

    amount = f"only {n_clusters}"
    # The two groups' numbers are given apart, unless some cluster is in both groups.
    if frame.n_groups == 2 and frame.count_clusters(0) + frame.count_clusters(1) == n_clusters:
        amount = f"{frame.count_clusters(0)} and {frame.count_clusters(1)}"
    noun = frame.cluster_noun
    sentences = [
        f"With {amount} {noun}, no p-value can be below {smallest_p:.2g}, however much a word "
        "differs."
    ]
    if smallest_p > needed_p:
        tests = counted(n_tests, "test")
        sentences.append(f"Among {tests}, a word that alone differs needs {needed_p:.1g}.")
    if needed_p < smallest_p <= fdr:
        sentences.append(f"Add {noun}, or name a few words with --words.")
    else:
        sentences.append(f"Add {noun}.")
    warn(" ".join(sentences))
    return smallest_p


def describe_minimum(frame: Frame, min_uses: int, where: str) -> str:
    """The sentence that says what a word must have to be judged, and `where` it must have that."""
    documents = f"{FEWEST_DOCUMENTS} documents"
    if frame.has_clusters:
        documents += f" of {FEWEST_CLUSTERS} clusters"
    return f"A word needs {counted(min_uses, 'use')} in {documents} {where}."


def too_few_clusters_note(frame: Frame, n_clusters: int) -> str:
    """The note for a group that has too few documents or clusters for an interval."""
    return f"too few {frame.cluster_noun}: {n_clusters}, and {FEWEST_DOCUMENTS} are needed"


def warn_if_unwritten(study: StudyData) -> None:
    """Warn if the corpus has only tokens, so that passages cannot be quoted as written."""
    if not study.corpus.written and study.corpus.word_rules.name in ("unicode", "whitespace"):
        warn(f"{study.corpus.name} lacks the text as written, so passages are made of its tokens.")
