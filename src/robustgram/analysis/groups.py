"""Read a corpus whose documents fall into groups: two corpora, or the values of a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from ..corpus.build import with_phrases
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..options import Options
from ..runtime.arrays import Doubles, Key, Longs
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..runtime.progress import Progress
from ..runtime.spool import Spool, blocks
from ..text.columns import Column, read_column
from ..text.tables import plain
from ..text.word_rules import Function
from ..training.load_corpus import read

Name: TypeAlias = str | int | float


@dataclass(frozen=True)
class Question:
    """The columns that a comparison is by."""

    by: str | None
    step: float | None = None
    controls: Sequence[str] = ()
    cluster: str | None = None

    def __post_init__(self) -> None:
        step = self.step
        if step is not None and not (isinstance(step, int | float) and 0 < step < np.inf):
            raise UsageError(f"--step must be a number above 0, not {step!r}.")
        if not self.by and (step or self.controls or self.cluster):
            flag = "--step" if step else "--control" if self.controls else "--cluster"
            raise UsageError(f"{flag} goes with --by COLUMN.")

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.by, *self.controls, self.cluster])))


@dataclass(frozen=True)
class Groups:
    """What is known of a corpus's documents. Each array has a row for each of them."""

    names: list[Name]  # of the groups
    ordered: bool  # they are the values of a numeric or dated column, and rise
    of: Longs  # the document's group, or −1 if it is left out
    strata: Longs  # the same for documents that agree in every control that is text
    levels: Doubles  # a column for each control that is a number or a date
    clusters: Longs  # −1 throughout without --cluster
    origins: Longs  # the document's place in `places`
    places: Sequence[str]  # where documents came from, if that is known
    picked: bool = False  # the groups are conditions of --where, in the order given

    @classmethod
    def plain(cls, names: list[Name], of: Longs, places: Sequence[str] = ()) -> Self:
        zeros, levels = np.zeros_like(of), np.zeros((len(of), 0))
        return cls(names, False, of, zeros, levels, zeros - 1, np.arange(len(of)), places)

    def of_documents(self, numbers: Longs) -> Self:
        arrays = {n: v[numbers] for n, v in vars(self).items() if isinstance(v, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]

    def kinds(self) -> Longs:
        """A number for each document, which its neighbour shares if they agree in every column."""
        columns = np.column_stack([self.of, self.strata, self.levels, self.clusters])
        return np.append(0, np.cumsum(np.diff(columns, axis=0).any(axis=1)))

    def place(self, document: int) -> str:
        """Where a document came from, for the user."""
        origin, group = int(self.origins[document]), self.names[self.of[document]]
        return self.places[origin] if self.places else f"document {origin + 1:,} of {group}"


def _codes(labels: Sequence[str]) -> tuple[list[str], Longs]:
    """The distinct labels in order of appearance, and each one's place there, or −1 for a blank."""
    names = {label: at for at, label in enumerate(dict.fromkeys(filter(None, labels)))}
    return list(names), np.array([names.get(label, -1) for label in labels], np.int64)


def _by_conditions(column: Column, conditions: list[str]) -> Longs:
    members = np.array([column.matching(wanted) for wanted in conditions])
    for wanted, found in zip(conditions, members, strict=True):
        if not found.any():
            held = some(_codes(column.labels)[0], 8)
            raise RobustgramError(
                f"No document matches --where {column.name}={wanted}. Others have {held}."
            )
    if shared := [column.labels[at] for at in np.flatnonzero(members.sum(axis=0) > 1)]:
        raise UsageError(
            f"Both sides would have {column.name} {some(_codes(shared)[0])}. Part them."
        )
    return np.where(members.any(axis=0), members.argmax(axis=0), -1)


def _by_values(column: Column, step: float | None) -> tuple[list[Name], Longs]:
    known = ~np.isnan(column.values)
    # The nudge keeps 0.3 / 0.1 from falling short of 3.
    values = np.floor(column.values / step + 1e-9) * step if step else column.values
    distinct, of = np.unique(values[known]), np.full(len(values), -1)
    of[known] = np.searchsorted(distinct, values[known])
    in_years = step and step == int(step)
    return [int(value) if in_years else column.show(value) for value in distinct.tolist()], of


def by_column(column: Column, step: float | None, options: Options) -> Groups:
    """The groups of a column: its conditions in --where if there are several, or its values."""
    conditions = (condition.partition("=") for condition in options.where)
    own = [value.strip() for name, _, value in conditions if plain(name) == plain(column.name)]
    if len(own) > 1 and not step:
        return replace(Groups.plain(list(own), _by_conditions(column, own)), picked=True)
    if column.kind != "text":
        return replace(Groups.plain(*_by_values(column, step)), ordered=True)
    names, of = _codes(column.labels)
    if step:
        raise UsageError(f"--step needs numbers or dates, and {column.name!r} has {some(names)}.")
    return Groups.plain(list(names), of)


def in_order(groups: Groups) -> Groups:
    """The groups, with mere names sorted, and any numbers in those by their size."""
    if groups.ordered or groups.picked:
        return groups

    def key(at: int) -> list[str | int]:
        parts = re.split(r"(\d+)", str(groups.names[at]).casefold())
        return [int(part) if number % 2 else part for number, part in enumerate(parts)]

    order = sorted(range(len(groups.names)), key=key)
    ranks = np.append(np.argsort(order), -1)
    return replace(groups, names=[groups.names[at] for at in order], of=ranks[groups.of])


def _decides(groups: Groups, control: Doubles | Longs, numeric: bool) -> bool:
    """Whether a control leaves no documents of different groups that could be set side by side."""
    kept = groups.of >= 0
    cells = np.unique(np.stack([control[kept], groups.of[kept]], axis=1), axis=0)
    if len(cells) > len(np.unique(cells[:, 0])):
        return False
    switches = int(np.count_nonzero(np.diff(cells[:, 1])))
    return not numeric or switches < len(np.unique(cells[:, 1]))


def _described(groups: Groups, question: Question, columns: dict[str, Column]) -> Groups:
    """The groups, with the controls and clusters. A document that lacks one is left out."""
    of, strata, levels, clusters = groups.of, groups.strata, [groups.levels], groups.clusters
    for name, column in columns.items():
        codes = _codes(column.labels)[1]
        lacking = (groups.of if name == question.by else codes) < 0
        if lacking.any():
            warn(f"Left out {counted(int(lacking.sum()), 'document')} where {name!r} is empty.")
        of = np.where(lacking, -1, of)
        if name in question.controls and column.kind == "text":
            strata = np.unique(strata * (codes.max() + 2) + codes + 1, return_inverse=True)[1]
        elif name in question.controls:
            levels.append(column.values[:, None])
        clusters = codes if name == question.cluster else clusters
    groups = replace(groups, of=of, strata=strata, levels=np.hstack(levels), clusters=clusters)
    if len(found := np.unique(of[of >= 0])) < 2:
        raise RobustgramError(
            f"There is nothing to compare: {question.by!r} has {counted(len(found), 'group')}"
            f"{f', {groups.names[found[0]]!r}' if len(found) else ''}. Choose another column for "
            f"--by{', or a smaller --step' * bool(question.step)}."
        )
    for name in question.controls:
        numeric = columns[name].kind != "text"
        if _decides(groups, columns[name].values if numeric else strata, numeric):
            raise RobustgramError(
                f"--control {name} is the same as the groups of {question.by!r}, or decides them, "
                "so the two cannot be told apart. Leave it out."
            )
    return replace(
        groups,
        names=[groups.names[at] for at in found],
        of=np.where(of >= 0, np.searchsorted(found, of), -1),
    )


def _joined(first: Corpus, second: Corpus) -> Corpus:
    places: dict[Key, int] = {key: at for at, key in enumerate(first.keys)}
    ranks = np.array([places.setdefault(key, len(places)) for key in second.keys], np.int32)
    ids, counts, size = Spool(np.int32), np.zeros(len(places), np.int64), len(first.ids)
    for block in blocks(first.ids):
        ids.append(block)
    for block in blocks(second.ids):
        ids.append(ranks[block])
    counts[: len(first.keys)] = first.counts
    counts[ranks] += second.counts
    return replace(
        first,
        name="the two sides",
        keys=list(places),
        counts=counts,
        ids=ids.finish(),
        lines=np.append(first.lines, size + second.lines[1:]),
        documents=np.append(first.documents, size + second.documents[1:]),
        tokens_read=first.tokens_read + second.tokens_read,
    )


def _two_corpora(first: Corpus, second: Corpus) -> tuple[Corpus, Groups]:
    if first.word_rules != second.word_rules or type(first.keys[0]) is not type(second.keys[0]):
        raise UsageError("The sides are not cut into words alike. Give both in the same form.")
    names: list[Name] = [Path(text.name).name or text.name for text in (first, second)]
    names = names if len(set(names)) == 2 else [first.name, second.name]
    sizes = [len(text.documents) - 1 for text in (first, second)]
    groups = Groups.plain(names if len(set(names)) == 2 else ["A", "B"], np.repeat([0, 1], sizes))
    origins = np.concatenate([np.arange(size) for size in sizes])
    return _joined(first, second), replace(groups, origins=origins)


def read_groups(
    a: Source,
    b: Source | None,
    question: Question,
    options: Options,
    progress: Progress,
    function: Function | None,
) -> tuple[Corpus, Groups]:
    """Read one corpus that is grouped by a column, or two that are the groups, with every word."""
    if (b is None) == (not question.by):
        raise UsageError("Give two corpora, or one with --by COLUMN.")
    every = replace(options, min_count=1, drop_top=0)
    if b is not None:
        discover = options.phrases == "auto"  # on both sides at once, so that they are cut alike
        every = replace(every, phrases="") if discover else every
        corpus, groups = _two_corpora(*(read(side, every, progress, function) for side in (a, b)))
        return with_phrases(corpus, options, discover) if discover else corpus, groups
    corpus = read(a, every, progress, function, question.columns)
    assert corpus.origins and question.by
    columns = {n: read_column(n, cells, options) for n, cells in corpus.origins.cells.items()}
    groups = by_column(columns[question.by], question.step, options)
    groups = replace(_described(groups, question, columns), places=corpus.origins.names)
    return replace(corpus, origins=None), groups
