"""Follow words through periods or groups: their rates, neighbours and similarities to others."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import numpy as np

from ..corpus.sources import Source
from ..model.model import Model
from ..options import listing_options
from ..options.keywords import TrainOptions
from ..reports import figures
from ..runtime.arrays import Doubles, Floats, Key, Longs, unit
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..runtime.progress import Progress
from ..runtime.tables import Rows
from ..training.load_corpus import announcing
from .contrast import FEWEST_DOCUMENTS
from .design import Design, Units
from .groups import Name, Question, in_order
from .intervals import around
from .space import Space
from .study import Study
from .uses import Uses
from .word_sets import WordSet, WordSets, read_word_sets

FEWEST_USES = 10  # of a word in a group
MOST_GROUPS, MOST_ROWS = 1000, 1_000_000
_PASSAGE = 1000  # tokens, where a group has too few documents
_LEAST_SIGNAL = 0.25  # the share of a mean's squared length that is never put down to noise


@dataclass(frozen=True)
class Point:
    """A word in a group, beside one other word or one axis."""

    word: Key
    group: Name  # with --step, its lowest value
    count: int
    rate: float  # uses in a million tokens
    documents: int  # that have the word
    against: Key | None
    similarity: float | None  # the cosine of the word's uses there with the other's vector
    low: float | None  # where that of another such sample would lie, 95 times in 100
    high: float | None
    neighbours: list[Key]
    note: str  # why there is no similarity, or what to beware of


class Trace(Rows[Point]):
    """A row for each word, group and `against` word, with the groups in order."""

    def __init__(self, points: Iterable[Point] = (), by: str = "", ordered: bool = False) -> None:
        super().__init__(points)
        self._axis = by, ordered

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' similarities and rates over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ..reports.traces import draw

        draw(self.to_dicts(), *self._axis, Path(path))


def similarities(vectors: Floats, weights: Doubles, others: Floats) -> tuple[Doubles, Doubles]:
    """The cosines of a weighted mean with some unit vectors, and the same without each row.

    Noise lengthens a mean, which would lower its cosines wherever a word is rare. So the length
    comes from the products of different rows only.
    """
    weighted = weights[:, None] * vectors
    owns, total = np.einsum("ij,ij->i", weighted, weighted), weighted.sum(axis=0)
    sums = total - np.vstack([np.zeros_like(total), weighted])
    mass, own, squares = (
        column.sum() - np.append(0, column) for column in (weights, owns, weights**2)
    )
    raw = np.einsum("ij,ij->i", sums, sums)
    fair = np.maximum((raw - own) / (1 - squares / mass**2), _LEAST_SIGNAL * raw)
    cosines = sums @ others.T / np.sqrt(np.maximum(fair, 1e-30))[:, None]
    return cosines[0].clip(-1, 1), cosines[1:]


def _part_lone_documents(study: Study) -> set[int]:
    """Cut up the documents of groups that have too few, and return those groups."""
    corpus, groups = study.corpus, study.groups
    sizes = np.diff(corpus.documents)
    few = np.bincount(groups.of, minlength=len(groups.names)) < FEWEST_DOCUMENTS
    parts = np.where(few[groups.of] & (groups.clusters < 0), np.maximum(sizes // _PASSAGE, 1), 1)
    owners = np.repeat(np.arange(len(parts)), parts)
    within = np.arange(len(owners)) - (np.cumsum(parts) - parts)[owners]
    starts = corpus.documents[owners] + within * sizes[owners] // parts[owners]
    study.corpus = replace(corpus, documents=np.append(starts, len(corpus.ids)))
    study.groups = groups.of_documents(owners)
    if parted := sorted(set(groups.of[parts > 1].tolist())):
        warn(
            f"{some([groups.names[at] for at in parted])}: under {FEWEST_DOCUMENTS} documents, "
            "so the intervals are from passages, and say nothing of how other texts would differ."
        )
    return set(parted)


def _vectors(uses: Uses, space: Space, design: Design, words: list[WordSet]) -> list[Floats]:
    """Each word's unit vector. One that the model lacks is placed by all its uses."""
    found = []
    for word, places in (entry for batch in uses.places(words) for entry in batch):
        rows = word.rows[uses.rows[word.rows] < len(uses.known)]
        if len(rows):
            found.append(unit(uses.corpus.counts[rows].astype("f") @ space.units(rows)))
        elif len(places) >= FEWEST_USES and (units := design.units(uses, word, places)):
            found.append(unit(units.weights.astype("f") @ units.contexts @ space.matrix))
        else:
            raise RobustgramError(
                f"{word.name!r} has no vector, and {counted(len(places), 'use')} are too few to "
                "place it. Measure against a commoner word."
            )
    return found


def _shortage(count: int, units: Units | None, least: int, clustered: bool) -> str:
    """Why a word's uses in a group give no figures, or nothing if they do."""
    if not count:
        return "no uses"
    if not units or units.uses.sum() < least:
        return f"too few uses: {least} with a context are needed"
    if len(units.groups) < FEWEST_DOCUMENTS:
        noun = "cluster" if clustered else "document"
        return f"too few {noun}s: {len(units.groups)}, and {FEWEST_DOCUMENTS} are needed"
    return ""


@listing_options()
def trace(
    corpus: Source,
    *,
    by: str,
    words: WordSets,
    step: float | None = None,
    against: WordSets | None = None,
    towards: WordSets | None = None,
    away_from: WordSets | None = None,
    cluster: str | None = None,
    model: Model | str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Trace:
    """Follow `words` through the groups of the column `by`, which `step` cuts if it is numeric.

    Each group gives a word's count, rate and neighbours, and its similarity to each word of
    `against`. `towards` and `away_from` are the poles of an axis to place it on as well. A word may
    be a set, such as "colour|color" or "boil*". Documents that share a value of `cluster`, such as
    an author, count as one. With a `model` of pretrained vectors, nothing is trained.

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
    display, question = Progress(progress), Question(by, step, cluster=cluster)
    study = Study(options, model, display)
    lists = [read_word_sets(words)]
    lists += [
        [] if each is None else read_word_sets(each) for each in (against, towards, away_from)
    ]
    with announcing(display):
        study.read(corpus, None, question)
        names = study.groups.names
        if len(names) > MOST_GROUPS or len(names) * len(lists[0]) * len(lists[1]) > MOST_ROWS:
            raise RobustgramError(
                f"{by!r} has {len(names):,} groups. A trace takes up to {MOST_GROUPS:,}, and "
                f"{MOST_ROWS:,} rows. Join some with --step, or pick some with --where."
            )
        study.groups = in_order(study.groups)
        asked, others, *poles = study.settle(*(study.find(each) if each else [] for each in lists))
        parted = _part_lone_documents(study)
        (uses, space), design = study.embed(), Design(study.groups)

    labels: list[Key | None] = [word.name for word in others]
    directions = _vectors(uses, space, design, others)
    if all(poles):
        first, second = (np.mean(_vectors(uses, space, design, pole), axis=0) for pole in poles)
        if not (first - second).any():
            raise UsageError("The two poles have the same words. Keep each word in one.")
        labels.append(" vs ".join(", ".join(str(word.name) for word in pole) for pole in poles))
        directions.append(unit(first - second))
    tracer = _Tracer(study, uses, space, design, labels, directions, parted)
    points = [p for batch in uses.places(asked) for entry in batch for p in tracer.points(*entry)]
    _warn_of_gaps(points)
    return Trace(points, by, study.groups.ordered)


@dataclass(frozen=True)
class _Tracer:
    study: Study
    uses: Uses
    space: Space
    design: Design
    labels: list[Key | None]
    directions: list[Floats]
    parted: set[int]

    def points(self, word: WordSet, places: Longs) -> Iterable[Point]:
        study, owners = self.study, self.uses.owners(places)
        of, counts = study.groups.of[owners], study.counts[:, word.rows].sum(axis=1).tolist()
        least = max(FEWEST_USES, study.options.min_count)
        for group, (name, count) in enumerate(zip(study.groups.names, counts, strict=True)):
            units = self.design.units(self.uses, word, places[of == group])
            rate, spread = 1e6 * count / max(study.sizes[group], 1), len(set(owners[of == group]))
            note = _shortage(count, units, least, self.design.clustered)
            point = Point(
                word.name, name, count, float(rate), spread, None, None, None, None, [], note
            )
            if note or not units:
                yield from (replace(point, against=label) for label in self.labels or [None])
                continue
            mean = (units.weights.astype("f") @ units.contexts)[None]
            present = study.counts[[group]].toarray()[0] > 0
            point = replace(
                point,
                neighbours=self.space.neighbours([word], mean, present)[0],
                note=self._caution(group, units),
            )
            if not self.labels:
                yield point
                continue
            vectors = units.contexts @ self.space.matrix
            cosines, without = similarities(vectors, units.weights, np.array(self.directions))
            for label, cosine, rest in zip(self.labels, cosines.tolist(), without.T, strict=True):
                low, high = around(cosine, float(rest.var()), len(rest), len(rest))
                low, high = max(low, -1.0), min(high, 1.0)
                yield replace(point, against=label, similarity=cosine, low=low, high=high)

    def _caution(self, group: int, units: Units) -> str:
        if group in self.parted:
            return "from the passages of one or two documents"
        most = int(units.uses.argmax())
        lone = 2 * units.uses[most] > units.uses.sum() and units.documents[most] == 1
        return f"most uses are in {self.study.groups.place(int(units.firsts[most]))}" * bool(lone)


def _warn_of_gaps(points: list[Point]) -> None:
    by_word: dict[Key, dict[Name, Point]] = {}
    for point in points:
        by_word.setdefault(point.word, {})[point.group] = point
    for word, own in list(by_word.items())[:20]:
        if len(found := [group for group, point in own.items() if point.count]) == 1:
            warn(
                f"{word!r} occurs only in {found[0]}, so it cannot be followed through the groups."
            )
        elif not any(point.neighbours for point in own.values()):
            warn(f"{word!r} has too few uses in every group. Make them larger, as with --step.")
