"""Draw a few passages of many words from each group, in one reading of the corpus."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

from ..options import Options
from ..runtime.arrays import Key
from ..text.columns import read_column
from ..text.word_rules import WordRules
from ..text.written import written_texts
from .groups import by_column, in_order
from .passages import Passage, Tokens, passage_at
from .word_sets import matcher

EACH = 2  # passages of a word in a group
_WIDTH = 110  # characters on each side

_Form: TypeAlias = tuple[Key, list[Callable[[str], object]]]  # a word, and a test for each token
_Drawn: TypeAlias = list[tuple[float, Passage]]  # the passages that drew the lowest lots


def _forms(words: Iterable[Key], rules: WordRules) -> list[_Form]:
    """How each word may be written: as one token, as a form of a set, or as a phrase."""
    return [
        (word, [matcher(part, rules.normalise) for part in parts])
        for word in words
        for form in dict.fromkeys([str(word), *map(str.strip, str(word).split("|"))])
        for parts in dict.fromkeys([(form,), tuple(form.split("_"))])
    ]


def _lowest(drawn: _Drawn) -> _Drawn:
    return sorted(drawn, key=lambda entry: entry[0])[:EACH]


def sample_passages(
    corpus: Any, words: list[Key], by: str, step: float | None, options: Options
) -> list[tuple[Key, Passage]]:
    """Each word's passages in the order of the groups. Every use in a group has the same chance."""
    tokens, lots = Tokens(WordRules.of(options)), random.Random(options.seed)
    forms = _forms(words, tokens.word_rules)
    by_cell: dict[str, dict[Key, _Drawn]] = {}

    @cache
    def opened_by(token: str) -> list[_Form]:
        return [form for form in forms if form[1][0](token)]

    for stretch in written_texts(corpus, options, [by]):
        drawn = by_cell.setdefault(next(iter(stretch.cells.values()), ""), defaultdict(list))
        found, spans = tokens.placed(stretch.text, 0, len(stretch.text))
        for first, token in enumerate(found):
            ends = {
                word: first + len(tests) - 1
                for word, tests in opened_by(token)
                if first + len(tests) <= len(found)
                and all(fits(found[first + at]) for at, fits in enumerate(tests))
            }
            for word, last in ends.items():
                lot, kept = lots.random(), drawn[word]
                if len(kept) < EACH or lot < kept[-1][0]:
                    passage = passage_at(stretch, (spans[first][0], spans[last][1]), [], _WIDTH)
                    drawn[word] = _lowest([*kept, (lot, passage)])

    groups = in_order(by_column(read_column(by, list(by_cell), options), step, options))
    pooled: dict[tuple[Key, int], _Drawn] = defaultdict(list)
    for group, drawn in zip(groups.of.tolist(), by_cell.values(), strict=True):
        for word, kept in drawn.items():
            pooled[word, group] += kept
    return [
        (word, replace(passage, group=name, metadata={}))
        for word in words
        for group, name in enumerate(groups.names)
        for _, passage in _lowest(pooled.get((word, group), []))
    ]
