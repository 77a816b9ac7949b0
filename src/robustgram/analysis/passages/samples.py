"""Draw a few passages of many words from each group, in one reading of the corpus."""

import random
from collections import defaultdict
from dataclasses import replace
from typing import Any, TypeAlias

from ...options import Options
from ...runtime.arrays import Key
from ...text.columns import read_column
from ...text.word_rules import WordRules
from ...text.written import written_texts
from ..design.groups import by_column, in_order
from .search import Passage, Search, Tokens, passage_at

EACH = 2  # passages of a word in a group
_WIDTH = 110  # characters on each side

_Drawn: TypeAlias = list[tuple[float, Passage]]  # the passages that drew the lowest lots


def _lowest(drawn: _Drawn) -> _Drawn:
    return sorted(drawn, key=lambda entry: entry[0])[:EACH]


def sample_passages(
    corpus: Any, words: list[Key], by: str, step: float | None, options: Options
) -> list[tuple[Key, Passage]]:
    """Each word's passages in the order of the groups. Every use in a group has the same chance."""
    search, lots = (
        Search(Tokens(WordRules.of(options)), map(str, words)),
        random.Random(options.seed),
    )
    by_cell: dict[str, dict[str, _Drawn]] = {}
    for stretch in written_texts(corpus, options, {by: "--by"}):
        drawn = by_cell.setdefault(next(iter(stretch.cells.values()), ""), defaultdict(list))
        for hit in search.hits(stretch.text):
            lot, kept = lots.random(), drawn[hit.query]
            if len(kept) < EACH or lot < kept[-1][0]:
                passage = passage_at(stretch, hit.span, [], _WIDTH)
                drawn[hit.query] = _lowest([*kept, (lot, passage)])

    groups = in_order(by_column(read_column(by, list(by_cell), options), step, options))
    pooled: dict[tuple[str, int], _Drawn] = defaultdict(list)
    for group, drawn in zip(groups.of.tolist(), by_cell.values(), strict=True):
        for word, kept in drawn.items():
            pooled[word, group] += kept
    return [
        (word, replace(passage, group=name, span=groups.span(group, group), metadata={}))
        for word in words
        for group, name in enumerate(groups.names)
        for _, passage in _lowest(pooled.get((str(word), group), []))
    ]
