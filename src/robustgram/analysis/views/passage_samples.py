"""Draw a few passages of a word at random. The same study and word always give the same ones."""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Bools
from ..design.design import LEFT_OUT
from ..design.groups import Groups
from ..queries.query import Query
from ..queries.uses import offsets_of, quote_use
from ..results.comparison import Change
from ..results.passages import Passage
from ..study.data import StudyData

_PASSAGES_PER_GROUP = 2
_WIDTH = 110  # characters on each side
_SHORT_WIDTH = 55  # for the thousands of words that get one passage from each side
_USES_TO_DRAW_FROM = 1000  # of each of those words, taken at even steps through the corpus


class SampledPassage(NamedTuple):
    group_number: int
    passage: Passage


def passages_by_group(study: StudyData, query: Query, groups: Groups) -> list[SampledPassage]:
    """A few passages from each group in turn. Every use in a group has the same chance."""
    offsets = _generator_for(study, query).permutation(offsets_of(query, study.index))
    their_groups = groups.codes[study.corpus.documents_at(offsets)]
    passages = []
    for group in range(len(groups)):
        drawn = offsets[their_groups == group][:_PASSAGES_PER_GROUP]
        for offset in sorted(drawn.tolist()):
            passages.append(_quote(study, query, offset, groups, group, _WIDTH))
    return passages


def passages_by_side(
    study: StudyData, query: Query, groups: Groups, change: Change
) -> list[SampledPassage]:
    """One short passage from each side of the word's comparison, in the order of their groups.

    The sides are the two sets of groups that `change`, the word's row, contrasts.
    """
    offsets = offsets_of(query, study.index, limit=_USES_TO_DRAW_FROM)
    their_groups = groups.codes[study.corpus.documents_at(offsets)]
    # (n_uses,) The value is meaningless for a use in no group, and the loop passes over those.
    is_first = _first_side(groups, change)[their_groups]
    random = _generator_for(study, query)
    passages = []
    for is_on_side in (is_first, ~is_first):
        candidates = np.flatnonzero(is_on_side & (their_groups != LEFT_OUT))
        if len(candidates):
            use = random.choice(candidates)
            group = int(their_groups[use])
            passages.append(_quote(study, query, int(offsets[use]), groups, group, _SHORT_WIDTH))
    return sorted(passages, key=lambda sampled: sampled.group_number)


def _first_side(groups: Groups, change: Change) -> Bools:
    """Which groups (n_groups,) are on the first side of a word's row."""
    if change.turn is not None:  # the groups are ordered, and the second side starts at the turn
        return np.arange(len(groups)) < groups.first_values.index(change.turn)
    return np.array([groups.label(group) == change.a for group in range(len(groups))])


def _generator_for(study: StudyData, query: Query) -> np.random.Generator:
    return np.random.default_rng([study.options.seed, int(query.word_ids[0])])


def _quote(
    study: StudyData, query: Query, offset: int, groups: Groups, group: int, width: int
) -> SampledPassage:
    quotation = quote_use(study.quoter, query, offset, width)
    passage = Passage(
        quotation.file,
        quotation.line,
        quotation.left,
        quotation.match,
        quotation.right,
        group=groups.names[group],
        span=groups.label(group),
    )
    return SampledPassage(group, passage)
