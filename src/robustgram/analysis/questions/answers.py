"""The parts of the page's answer for a word, which `report` and `explore` share."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...reports.report import Grouping, name_texts
from ...reports.results import Result, Row, first_rows, read_result, rounded
from ...runtime.arrays import Floats, Key
from ...runtime.errors import RobustgramError
from ...runtime.tables import as_dict
from ..design import groups as design
from ..passages.quoting import Passage
from ..passages.samples import sample_passages
from ..senses.describing import distinctive_words, typical_places
from ..senses.sorting import Kinds
from ..study.data import StudyData
from ..study.word_sets import WordSet
from .changes import Change
from .points import Line, Tracer
from .senses import Counter

_WIDTH = 80  # characters on each side of a kind's typical use
_OF_SHARE = "group", "span", "count", "share", "low", "high", "documents", "note"
Shorten = Callable[[str], str]


def without_folders(paths: Sequence[Path]) -> Shorten:
    """A function that takes the texts' folders, which may name their owner, off a file's name.

    The name may stand alone or in a note. No other text is changed.
    """
    folders = {f"{path.parent}{os.sep}" for path in paths if path.parent.name}
    choices = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
    leading = re.compile(f"^(document: |most uses are in |)(?:{choices})")
    return lambda text: leading.sub(r"\1", text) if folders else text


def _with_short_place(quotation: str, shorten: Shorten) -> str:
    """A passage that ends with its place in brackets. A file's name may have brackets too."""
    for bracket in reversed(list(re.finditer(r" \(", quotation))):
        place = quotation[bracket.end() :]
        if shorten(place) != place:
            return quotation[: bracket.end()] + shorten(place)
    return quotation


def result_of(found: Any, command: str, texts: str, shorten: Shorten) -> Result:
    result = read_result(found, command, texts)
    for row in result.rows:
        for name in row.keys() & {"flag", "note"}:
            row[name] = shorten(row[name])
        for name in row.keys() & {"passage_a", "passage_b"}:
            row[name] = _with_short_place(row[name], shorten)
    return result


def grouping_of(
    study: StudyData, groups: design.Groups, asked: design.GroupColumns, drift: str, picked: bool
) -> Grouping:
    """With `picked`, the words to measure against come from the comparison."""
    groups, size = design.in_order(groups), len(groups.names)
    if size > design.MOST_GROUPS:
        raise RobustgramError(
            f"{asked.by!r} has {size:,} groups, and a page takes "
            f"{design.MOST_GROUPS:,}. Join some with --step, or pick some with --where."
        )
    documents, tokens = (
        np.bincount(groups.of + 1, own, size + 1)[1:].astype(int).tolist()
        for own in (None, np.diff(study.corpus.documents))
    )
    return Grouping(
        texts=name_texts(study.corpus.name, study.options.where),
        by=asked.by or "",
        step=asked.step,
        groups=[
            {
                "group": name,
                "span": groups.span(at, at),
                "documents": documents[at],
                "tokens": tokens[at],
            }
            for at, name in enumerate(groups.names)
        ],
        controls=list(asked.controls),
        cluster=asked.cluster,
        own_model=study.own_model,
        picked_against=picked,
        drift=drift,
        ordered=groups.ordered,
        least=study.options.min_count,
    )


def _landmarks(change: Change) -> list[Key]:
    """A neighbour that only the first side has, and one of the second. Firm ones go first.

    Where the sides may differ by chance, it is one that both have.
    """
    a, b = [*change.firm_a, *change.neighbours_a], [*change.firm_b, *change.neighbours_b]
    if not change.significant:
        return [word for word in a if word in b][:1]
    return [own[0] for x, y in ((a, b), (b, a)) if (own := [w for w in x if w not in y])]


def lines_for(
    study: StudyData,
    tracer: Tracer,
    words: Sequence[WordSet],
    changes: Sequence[Change],
    directions: Mapping[Key, Floats],
) -> list[Line]:
    """Each word against the directions, or if there are none against its own landmarks."""
    if directions:
        return [Line(word.name, [word], directions) for word in words]
    picked = {row.word: _landmarks(row) for row in changes}
    known = tracer.directions(study.find([*{w: 0 for own in picked.values() for w in own}]))
    return [
        Line(word.name, [word], {w: known[w] for w in picked.get(word.name, []) if w in known})
        for word in words
    ]


def passage_row(passage: Passage, shorten: Shorten) -> Row:
    row = as_dict(passage) | {"file": shorten(passage.file)}
    return {name: cell for name, cell in row.items() if name != "metadata"}


def sampled_passages(
    study: StudyData, words: Sequence[WordSet], groups: design.Groups, texts: str, shorten: Shorten
) -> Result:
    rows = [
        passage_row(passage, shorten) | {"word": str(word.name)}
        for word in words
        for passage in sample_passages(study, word, groups)
    ]
    return Result(first_rows(rows), len(rows), texts)


def kinds_of(kinds: Kinds, counter: Counter, shorten: Shorten | None) -> list[dict[str, Any]]:
    """Each kind's words and shares, and with a way to `shorten` their places its passages."""
    study, found = kinds.contexts.study, []
    every = distinctive_words(kinds, kinds.of_contexts, len(kinds.names))
    for at, (name, shares) in enumerate(zip(kinds.names, counter.figures(kinds), strict=True)):
        places = typical_places(kinds, kinds.of_contexts == at) if shorten else []
        quoted = (study.quoter.passage(place, place, _WIDTH) for place in places)
        found.append(
            {
                "kind": name,
                "words": list(map(str, every[at])),
                "passages": [passage_row(own, shorten or str) for own in quoted],
                "shares": [{n: rounded(getattr(row, n)) for n in _OF_SHARE} for row in shares],
            }
        )
    return found
