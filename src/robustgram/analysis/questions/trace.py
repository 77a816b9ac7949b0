"""Follow words through periods or groups: their rates, neighbours and similarities to others."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source
from ...model.model import Model
from ...options import listing_options
from ...options.keywords import TrainOptions
from ...reports import figures
from ...runtime.arrays import Floats, Key, unit
from ...runtime.errors import RobustgramError, UsageError, warn
from ...runtime.progress import Progress
from ...runtime.tables import Rows
from ..design.groups import MOST_GROUPS, GroupColumns, Grouped
from ..embedders.functions import Function
from ..sample import Treatment, check_drift
from ..senses.named import Finder
from ..study.opening import Embedding, open_study
from ..study.word_sets import WordSet, WordSets, read_word_sets
from .points import Line, Point, Tracer

MOST_ROWS = 1_000_000


class Trace(Rows[Point]):
    """A row for each word, group and `against` word, with the groups in order."""

    def __init__(
        self,
        points: Iterable[Point] = (),
        by: str = "",
        middles: list[float] | None = None,
        drift: str = "remove",
    ) -> None:
        super().__init__(points)
        self._drawn = by, middles, drift

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' similarities and rates over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.traces import draw

        draw(self.to_dicts(), *self._drawn, Path(path))


def directions_of(
    tracer: Tracer, against: list[WordSet], *poles: list[WordSet]
) -> dict[Key, Floats]:
    """The unit vectors of some words, and that of an axis if both its poles have words."""
    directions = tracer.directions(against)
    if all(poles):
        first, second = map(tracer.directions, poles)
        axis = np.mean([*first.values()], axis=0) - np.mean([*second.values()], axis=0)
        if not axis.any():
            raise UsageError("The two poles have the same words. Keep each word in one.")
        directions[" vs ".join(", ".join(map(str, pole)) for pole in (first, second))] = unit(axis)
    return directions


@listing_options()
def trace(
    corpus: Source,
    words: WordSets,
    *,
    by: str,
    step: float | str | None = None,
    against: WordSets | None = None,
    towards: WordSets | None = None,
    away_from: WordSets | None = None,
    cluster: str | None = None,
    model: Model | str | os.PathLike[str] | None = None,
    drift: Treatment = "remove",
    average: bool = False,
    transform: str | os.PathLike[str] | None = None,
    embedder: Function | None = None,
    labels: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Trace:
    """Follow `words` through the groups of the column `by`, which `step` cuts if it is numeric.

    Each group gives a word's count, rate and neighbours, and its similarity to each word of
    `against`. `towards` and `away_from` are the poles of an axis to place it on as well. A word may
    be a set, such as "colour|color" or "boil*". Documents that share a value of `cluster`, such as
    an author, count as one. With a `model` of pretrained vectors, nothing is trained, and a
    `transform` for them gives conText's embedder. `embedder` is a function of your own, as for
    `Study.uses`.

    What all words share in a group is taken out, unless `drift` is "keep". With `average`, the
    words make one line, which holds their mix fixed.

    With `labels` from `senses`, a kind such as "energy:vigour" serves as a word.

    >>> import pathlib, random, robustgram, tempfile
    >>> farm, desk = "cat dog barn hay rat", "screen disk file key chip"
    >>> rows = [(1900, farm + " mouse"), (1900, desk), (2000, farm), (2000, desk + " mouse")] * 50
    >>> lines = [f"{year},{' '.join(random.choices(text.split(), k=40))}" for year, text in rows]
    >>> table = pathlib.Path(tempfile.mkdtemp(), "texts.csv")
    >>> _ = table.write_text("\\n".join(["year,text", *lines]))
    >>> found = robustgram.trace(table, by="year", words="mouse", against="cat", dim=8, sample=0)
    >>> [(point.group, point.similarity > 0) for point in found]
    [(1900, True), (2000, False)]
    """
    if not (by and isinstance(by, str)):
        raise UsageError("Name the column that has the groups, with --by.")
    if (towards is None) != (away_from is None):
        raise UsageError("An axis has two poles. Give both --towards and --away-from, or neither.")
    check_drift(drift)
    asked, lists = GroupColumns(by, step, cluster=cluster), [read_word_sets(words)]
    lists += [[] if own is None else read_word_sets(own) for own in (against, towards, away_from)]
    embedding, finder = Embedding(model, transform, embedder), Finder(labels)
    study = open_study([corpus], Wanted(asked.columns), embedding, options, Progress(progress))
    grouped = Grouped.of(study.columns(asked.columns), asked, study.options)
    if (size := len(grouped.groups.names)) > MOST_GROUPS or size * len(lists[0]) * len(
        lists[1]
    ) > MOST_ROWS:
        raise RobustgramError(
            f"{by!r} has {size:,} groups. A trace takes up to {MOST_GROUPS:,}, and "
            f"{MOST_ROWS:,} rows. Join some with --step, or pick some with --where."
        )
    followed, others, *poles = (finder.find(study, own) for own in lists)
    tracer = Tracer(study, grouped, drift)
    directions = directions_of(tracer, others, *poles)
    lines = [Line(word.name, [word], directions) for word in followed]
    if average:
        names = ", ".join(str(word.name) for word in followed[:3])
        names += f" and {len(followed) - 3:,} more" if followed[3:] else ""
        lines = [Line(f"average of {names}", followed, directions)]
    _warn_of_gaps(points := tracer.points(lines))
    middles = tracer.groups.middles
    return Trace(points, by, None if middles is None else middles.tolist(), drift)


def _warn_of_gaps(points: list[Point]) -> None:
    by_word: dict[Key, dict[str, Point]] = {}
    for point in points:
        by_word.setdefault(point.word, {})[point.span] = point
    for word, own in list(by_word.items())[:20]:
        if len(found := [group for group, point in own.items() if point.count]) == 1:
            warn(
                f"{word!r} occurs only in {found[0]}, so it cannot be followed through the groups."
            )
        elif not any(
            point.neighbours and not point.note.startswith("too few") for point in own.values()
        ):
            warn(f"{word!r} has too few uses in every group. Make them larger, as with --step.")
