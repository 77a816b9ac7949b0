"""Say what a question cannot show: too little text, too few documents, or words that are rare."""

from collections.abc import Sequence

import numpy as np

from ....runtime.errors import RobustgramError, counted, list_some, warn
from ...design.groups import MOST_GROUPS, Groups
from ...frame.frame import Frame
from ...numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ...queries.query import Query
from ...statistics.score_bootstrap import Evidence, effective_clusters
from ...study.data import StudyData

# If chance alone makes all of a word's sources agree more often than this, the user is warned. That
# is so with under 11 sources.
_SMALL_CHANCE = 0.001
_FEWEST_TOKENS = 1000  # on each side, if a model is trained on them
# A side that has less than these gets a warning, since little can be found in it.
_AMPLE_DOCUMENTS = 20
_AMPLE_TOKENS = 20_000


def testable_words(study: StudyData) -> list[Query]:
    """The words that could have --min-count uses on each of two sides."""
    corpus = study.corpus
    word_ids = np.flatnonzero(corpus.counts >= 2 * study.options.min_count)
    word_ids = word_ids[study.options.drop_top :]  # the most frequent words have the first ids
    return [Query.of_word(corpus.keys[word], word) for word in word_ids.tolist()]


def check_number_of_groups(groups: Groups) -> None:
    if len(groups) > MOST_GROUPS:
        raise RobustgramError(
            f"--by gives {len(groups):,} groups, and at most {MOST_GROUPS:,} can be listed. Join "
            "groups into periods with --step, or pick some groups with --where."
        )


def check_groups(frame: Frame, groups: Groups) -> None:
    """Refuse more groups than can be listed, and warn of those that were cut into passages."""
    check_number_of_groups(groups)
    # A group with too few documents has had them cut into passages, which stand in for documents.
    cut_groups = [groups.label(group) for group in sorted(frame.units.cut_groups)]
    if cut_groups:
        warn(
            f"These groups have fewer than {FEWEST_DOCUMENTS} documents, or documents that run on "
            f"from one another: {list_some(cut_groups)}. Their confidence intervals are from "
            "passages, and say nothing of how other texts would differ. Add documents, or make "
            "the groups larger."
        )


def check_sides(frame: Frame, groups: Groups, needs_training: bool) -> None:
    """If there are just two groups, refuse one that is too small, and warn of one that is small."""
    if len(groups) > 2:
        return
    fewest_tokens = _FEWEST_TOKENS if needs_training else 0
    for side in range(frame.n_groups):
        name = groups.label(side)
        n_documents = int(np.count_nonzero(frame.unit_groups == side))
        n_tokens = int(frame.group_tokens[side])
        size = f"it has {counted(n_tokens, 'token')} in {counted(n_documents, 'document')}"
        if n_documents < FEWEST_DOCUMENTS or n_tokens < fewest_tokens:
            minimum = f"{FEWEST_DOCUMENTS} documents"
            if needs_training:
                minimum = f"{fewest_tokens:,} tokens in {FEWEST_DOCUMENTS} documents"
            raise RobustgramError(
                f"The side {name} is too small to judge: {size}, and needs at least {minimum}. Add "
                "text, or split long files into chapters."
            )
        if frame.count_clusters(side) < FEWEST_CLUSTERS:
            raise RobustgramError(
                f"All of the side {name} is from one source, so the habits of that source cannot "
                "be told from those of the side. Add text from other sources. Or give --cluster "
                "none, and draw conclusions about these texts only."
            )
        if n_documents < _AMPLE_DOCUMENTS or n_tokens < _AMPLE_TOKENS:
            warn(
                f"The side {name} is small: {size}. Only large differences can be found, so a word "
                "that is not significant may still differ."
            )


def warn_of_few_sources(
    frame: Frame, evidence: Sequence[Evidence], fdr: float, has_controls: bool
) -> None:
    """Say so if even the best attested word has too few sources for much to be found."""
    best = max(evidence, key=lambda word: word.n_pairs)
    if best.chance_of_agreement <= min(_SMALL_CHANCE, fdr):
        return

    amount = f"{frame.count_clusters():,}"
    # The two groups' numbers are given apart, unless some cluster is in both groups.
    if frame.n_groups == 2:
        n_first = frame.count_clusters(0)
        n_second = frame.count_clusters(1)
        if n_first + n_second == frame.count_clusters():
            amount = f"{n_first:,} and {n_second:,}"
    noun = frame.cluster_noun
    n_effective = float(effective_clusters(np.array(best.n_pairs)))
    outcome = "only a very clear difference can be significant"
    if best.chance_of_agreement > fdr:
        outcome = "no word can be significant, however much it differs"
    sentences = [
        f"There are too few sources: {outcome}.",
        f"The groups have {amount} {noun}. Those that seldom use a word count for little, so no "
        f"word rests on more than about {n_effective:.0f} {noun} in effect.",
        "The test and the intervals already allow for that. So you can trust a word that is "
        "significant, but a real difference may have been missed.",
        f"It would help to add {noun} that use the words, especially to the group that has fewest. "
        f"More text from the same {noun} would help little.",
    ]
    if has_controls:
        sentences.append("Holding columns fixed also uses up some of the evidence.")
    warn(" ".join(sentences))


def describe_minimum(frame: Frame, min_uses: int, where: str) -> str:
    """The sentence that says what a word must have to be judged, and `where` it must have that."""
    documents = f"{FEWEST_DOCUMENTS} documents"
    if frame.has_clusters:
        documents += f" from {FEWEST_CLUSTERS} sources"
    return f"A word needs {counted(min_uses, 'use')} in {documents} {where}."


def too_few_clusters_note(frame: Frame, n_clusters: int) -> str:
    """The note for a group that has too few documents or clusters for an interval."""
    return (
        f"too few {frame.cluster_noun}: the word is in {n_clusters}, and an interval needs "
        f"{FEWEST_DOCUMENTS}"
    )


def warn_if_unwritten(study: StudyData) -> None:
    """Warn if the corpus has only tokens, so that passages cannot be quoted as written."""
    if not study.corpus.written and study.corpus.word_rules.name in ("unicode", "whitespace"):
        warn(
            f"{study.corpus.name} lacks the text as written, so passages are shown as bare tokens, "
            "without capitals or punctuation. To quote the texts exactly, make the study without "
            "--tokens-only."
        )
