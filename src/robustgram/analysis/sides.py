"""Read the two sides of a comparison as one corpus, in passages that can be shuffled."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..corpus.build import with_phrases
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..options import Options
from ..runtime.arrays import Key, Longs
from ..runtime.errors import RobustgramError, RobustgramWarning, UsageError, counted, some, warn
from ..runtime.progress import Progress
from ..text.columns import read_column
from ..text.entries import STANDARD_INPUT
from ..text.tables import plain
from ..text.word_rules import Function
from ..training.load_corpus import encoded_file, paths_of, read

FEWEST_DOCUMENTS, FEWEST_TOKENS = 5, 1000  # on each side
_ENOUGH = 20, 20_000  # documents and tokens, below which little can be found
_PASSAGE, _PASSAGES = 1000, 100  # tokens that short documents are joined up to, if so many remain


@dataclass(frozen=True)
class Sides:
    corpus: Corpus  # its documents are what is shuffled
    names: tuple[str, str]
    on_first: NDArray[np.bool_]  # for each document


def _by_column(source: Source, options: Options, by: str) -> dict[str, Options]:
    """Each side's name, and the options that pick its documents."""
    paths = paths_of(source)
    if not paths or STANDARD_INPUT in paths or encoded_file(source):
        raise UsageError("--by needs a table, or files with --metadata. Or give two corpora.")
    own = [c for c in options.where if plain(c.partition("=")[0]) == plain(by)]
    others = tuple(c for c in options.where if c not in own)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RobustgramWarning)  # they come again as the sides are read
        origins = read(paths, replace(options, where=others), Progress(), None, [by]).origins
    assert origins
    column = read_column(by, origins.cells[by], options)
    values = Counter(column.labels)
    if blank := values.pop("", 0):
        warn(f"Left out {counted(blank, 'document')} where {by!r} is empty.")
    held = f"{by!r} has {counted(len(values), 'value')}: {some(list(values), 8) or 'none'}"
    sides = [condition.partition("=")[2].strip() for condition in own] or list(values)
    if len(sides) != 2:
        raise RobustgramError(
            f"A comparison has two sides, and {held}. Pick two, with --where {by}=VALUE or "
            f"--where {by}=LOW..HIGH for each."
        )
    first, second = ({*compress(column.labels, column.matching(side))} for side in sides)
    for side, found in zip(sides, (first, second), strict=True):
        if not found:
            raise RobustgramError(f"No document matches --where {by}={side}: {held}. Check it.")
    if first & second:
        raise UsageError(f"Both sides would have {by} {some(sorted(first & second))}. Part them.")
    return {side: replace(options, where=(*others, f"{by}={side}")) for side in sides}


def _require_size(name: str, side: Corpus) -> None:
    sizes = int(np.count_nonzero(np.diff(side.documents))), len(side.ids)
    has = f"it has {counted(sizes[1], 'token')} in {counted(sizes[0], 'document')}"
    if sizes[0] < FEWEST_DOCUMENTS or sizes[1] < FEWEST_TOKENS:
        raise RobustgramError(
            f"The side {name} is too small to judge: {has}, and needs at least {FEWEST_TOKENS:,} "
            f"in {FEWEST_DOCUMENTS}. Add text, or part long files into chapters."
        )
    if sizes[0] < _ENOUGH[0] or sizes[1] < _ENOUGH[1]:
        warn(f"The side {name} is small: {has}. A word that is not marked may still have changed.")


def _passages(documents: Longs, tokens: int) -> Longs:
    """Short documents are joined, since neighbouring lines of one text are not independent."""
    cuts = np.unique(documents)
    firsts: Longs = cuts[np.searchsorted(cuts, range(0, cuts[-1], tokens))]
    return np.union1d(firsts, cuts[-1:])


def _joined(first: Corpus, second: Corpus) -> Corpus:
    places: dict[Key, int] = {key: at for at, key in enumerate(first.keys)}
    ranks = np.array([places.setdefault(key, len(places)) for key in second.keys], np.int32)
    ids, size = np.concatenate([first.ids, ranks[second.ids]]), len(first.ids)
    return replace(
        first,
        name="the two sides",
        keys=list(places),
        counts=np.bincount(ids),
        ids=ids,
        lines=np.append(first.lines, size + second.lines[1:]),
        documents=np.append(first.documents, size + second.documents[1:]),
        tokens_read=first.tokens_read + second.tokens_read,
    )


def read_sides(
    a: Source,
    b: Source | None,
    by: str | None,
    options: Options,
    progress: Progress,
    function: Function | None,
) -> Sides:
    """With every word."""
    if (b is None) == (not by):
        raise UsageError("Give two corpora, or one with --by COLUMN.")
    discover = options.phrases == "auto"  # on both sides at once, so that they are cut alike
    every = replace(options, min_count=1, drop_top=0, phrases="" if discover else options.phrases)
    picked = _by_column(a, every, by) if by else {}
    sources = [(a, each) for each in picked.values()] if b is None else [(a, every), (b, every)]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        texts = [read(source, each, progress, function) for source, each in sources]
    for message in dict.fromkeys(str(entry.message) for entry in caught):
        warn(message)

    names = list(picked) or [Path(t.name).name or t.name for t in texts]
    names = names if len(set(names)) == 2 else [t.name for t in texts]
    names = names if len(set(names)) == 2 else ["A", "B"]
    if (
        texts[0].word_rules != texts[1].word_rules
        or len({type(text.keys[0]) for text in texts}) > 1
    ):
        raise UsageError("The sides are not cut into words alike. Give both in the same form.")
    for name, text in zip(names, texts, strict=True):
        _require_size(name, text)
    tokens = min(_PASSAGE, min(len(text.ids) for text in texts) // _PASSAGES)
    first, second = (replace(text, documents=_passages(text.documents, tokens)) for text in texts)
    corpus = _joined(first, second)
    corpus = with_phrases(corpus, options, discover) if discover else corpus
    on_first = np.arange(len(corpus.documents) - 1) < len(first.documents) - 1
    return Sides(corpus, (names[0], names[1]), on_first)
