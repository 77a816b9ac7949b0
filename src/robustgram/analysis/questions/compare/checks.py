"""Tell the user which words are too rare to be compared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....runtime.errors import RobustgramError, list_some, warn
from ...queries.query import Query
from ...queries.uses import offsets_of
from ...results.comparison import Change
from ...study.data import StudyData
from ..steps.limits import describe_minimum
from .comparer import Comparer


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
