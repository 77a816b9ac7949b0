"""Tell the user when a side is too small, and when words are too rare to be compared.

The sides are the two groups, or sets of groups, between which a word is compared.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....runtime.errors import RobustgramError, counted, list_some, warn
from ...design.groups import Groups
from ...frame.frame import Frame
from ...numeric.sizes import FEWEST_CLUSTERS, FEWEST_DOCUMENTS
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...results.comparison import Change
from ...study.data import StudyData
from ..steps.limits import describe_minimum
from .comparer import Comparer

_FEWEST_TOKENS = 1000  # on each side, if a model is trained on them
# A side that has less than these gets a warning, since little can be found in it.
_AMPLE_DOCUMENTS = 20
_AMPLE_TOKENS = 20_000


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


def rows_of_rare_words(
    study: StudyData, comparer: Comparer, queries: Sequence[Query], is_fatal: bool
) -> list[Change]:
    """A row without figures for each listed word that could not be judged, with a warning.

    The `queries` are those words. `is_fatal` says that no word at all could be judged, and an error
    is then raised in place of the warning.
    """
    frame = comparer.observer.frame
    rows = []
    explanations = []
    for query in queries:
        offsets = offsets_of(query, study.index)
        groups_with_word = np.flatnonzero(frame.count_uses(offsets))
        flag = "too rare"
        if len(groups_with_word) == 1:
            flag = f"only in {comparer.groups.label(groups_with_word[0])}"
            explanations.append(f"{query.name!r} occurs {flag}. ")
        rows.append(replace(comparer.row_of_counts(query, offsets, split=0), flag=flag))

    names = list_some([query.name for query in queries], 20) or "all of the corpus's words"
    where = "on each side"
    if comparer.has_controls:
        where += (
            ", counting only documents that can be matched in the columns held fixed (--control)"
        )
    minimum = describe_minimum(frame, comparer.min_uses, where)
    message = f"These words are too rare to judge: {names}. {''.join(explanations[:20])}{minimum}"
    if is_fatal:
        raise RobustgramError(f"{message} Add text, or ask about commoner words.")
    if queries:
        warn(message)
    return rows
