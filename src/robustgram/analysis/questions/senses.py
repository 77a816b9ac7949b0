"""Show a word's kinds of use, and each kind's share in each group."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source
from ...formats import destination, output_kinds
from ...formats.stored import inputs_of
from ...model.model import Model
from ...options import listing_options, named_files, whole_number
from ...options.keywords import TrainOptions
from ...reports import figures
from ...runtime.arrays import Key
from ...runtime.errors import UsageError, counted, warn
from ...runtime.progress import Progress
from ...runtime.tables import Rows
from ..design.columns import complete, levels_of, require_values
from ..design.groups import GroupColumns, Grouped, Groups, Name, in_order
from ..embedders.functions import WIDTH, Function
from ..regression.splits import FEWEST_DOCUMENTS
from ..sample import Sample
from ..senses.describing import distinctive_words, marked_passage, typical_places
from ..senses.label_table import label_rows
from ..senses.labels import MOST_KINDS, read_labels, write_labels, write_rows
from ..senses.shares import shares_of
from ..senses.sorting import Contexts, Kinds, clustered, labelled
from ..study.copies import outside
from ..study.data import StudyData
from ..study.opening import Embedding, File, open_study
from ..study.word_sets import WordSets, read_word_sets
from . import limits
from .concordance import warn_if_unwritten

KINDS = 8


@dataclass(frozen=True)
class Share:
    """A kind of a word's use in a group."""

    word: Key
    kind: str
    group: Name  # with --step, its lowest value
    count: int
    share: float | None  # of the word's uses in the group
    low: float | None  # where that of another such sample would lie, 95 times in 100
    high: float | None
    span: str  # the group by both its ends
    documents: int  # or clusters, that have the word in the group
    note: str  # why there is no interval
    words: list[Key]  # that set the kind apart
    passages: list[str]  # the most typical, with the word in [brackets]
    places: list[str]  # the file and line of each
    repeats: int = 0  # further uses in text that repeats earlier text, which `count` leaves out


class Senses(Rows[Share]):
    """A row for each word, kind and group."""

    def __init__(
        self, rows: Iterable[Share] = (), by: str = "", middles: list[float] | None = None
    ) -> None:
        super().__init__(rows)
        self._drawn = by, middles

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw each kind's share over the groups, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.shares import draw

        draw(self.to_dicts(), *self._drawn, Path(path))


class Counter:
    """Counts kinds in the groups of a question."""

    def __init__(self, study: StudyData, grouped: Grouped) -> None:
        self.groups = in_order(grouped.groups)
        design = Grouped(self.groups, (), grouped.clusters).design(smooth=False)
        self._sample = Sample.of(study, design, "keep", cut=True)
        limits.check_groups(self._sample, self.groups)

    def figures(self, kinds: Kinds) -> list[list[Share]]:
        """The rows of each kind, without its words and passages."""
        sample, groups, own = self._sample, self.groups, kinds.contexts
        kept = (kinds.of_uses >= 0) & sample.counting(own.every)
        places, shape = own.every[kept], (len(groups.names), len(kinds.names))
        of = groups.of[sample.owners(places)]
        found = shares_of(kinds.of_uses[kept], of, sample.clusters_at(places), shape)
        repeats = [sample.repeats(own.every[kinds.of_uses == kind]) for kind in range(shape[1])]
        sources = found.clusters if sample.design.clusters else sample.documents_with(places)
        noun = "clusters" if sample.design.clusters else "documents"

        def row(kind: int, group: int) -> Share:
            size, note = int(found.clusters[group]), ""
            figures: list[Any] = [
                float(x[group, kind]) for x in (found.shares, found.low, found.high)
            ]
            if size < FEWEST_DOCUMENTS:
                note = (
                    f"too few {noun}: {size}, and {FEWEST_DOCUMENTS} are needed"
                    if size
                    else "no uses"
                )
                figures = [figures[0] if size else None, None, None]
            names = own.word.name, kinds.names[kind], groups.names[group]
            share, low, high = figures
            count, span = int(found.counts[group, kind]), groups.span(group, group)
            documents, repeated = int(sources[group]), int(repeats[kind][group])
            return Share(
                *names, count, share, low, high, span, documents, note, [], [], [], repeated
            )

        return [[row(kind, group) for group in range(shape[0])] for kind in range(shape[1])]

    def shares(self, kinds: Kinds) -> Iterator[Share]:
        own = kinds.contexts
        if lone := int((kinds.of_uses < 0).sum()):
            warn(f"Left out {counted(lone, 'use')} of {own.word.name!r} with no words around.")
        words = distinctive_words(kinds, kinds.of_contexts, len(kinds.names))
        for kind, rows in enumerate(self.figures(kinds)):
            quoted = [
                marked_passage(own.study, at)
                for at in typical_places(kinds, kinds.of_contexts == kind)
            ]
            texts, places = ([pair[at] for pair in quoted] for at in (0, 1))
            yield from (replace(r, words=words[kind], passages=texts, places=places) for r in rows)


def _use_rows(kinds: Kinds) -> Iterator[dict[str, Any]]:
    own, study, names = kinds.contexts, kinds.contexts.study, [*kinds.names, ""]
    fresh = outside(study.copies.spans(study.corpus), own.every).tolist()
    for place, at, once in zip(own.every.tolist(), own.of.tolist(), fresh, strict=True):
        found = study.quoter.passage(place, place, WIDTH)
        row = {"word": own.word.name, "kind": names[kinds.of_contexts[at]]}
        row |= {"use": own.ids[at].decode(), "passage": found.left + found.match + found.right}
        numbers = {"start": len(found.left), "stop": len(found.left + found.match)}
        rest: dict[str, Any] = {"typicality": round(kinds.typicality[at], 4), "repeated": not once}
        rest |= {
            "place": f"{found.file}:{found.line}",
            "document": study.document_number(study.quoter.document(place)),
        }
        whole: dict[str, Any] = row | numbers | rest
        yield whole | {f"{n} (metadata)" if n in whole else n: c for n, c in found.metadata.items()}


def _write_uses(path: Path, every: list[Kinds]) -> None:
    first = next(rows := chain.from_iterable(map(_use_rows, every)))
    with (
        destination.replacing(path, output_kinds.USES) as draft,
        draft.open("w", encoding="utf-8", newline="") as file,
    ):
        write_rows(file, list(first), chain([first], rows))


def grouped_by(
    study: StudyData, by: str | None, step: float | str | None, cluster: str | None
) -> Grouped:
    """The groups of a column, or else one group of all documents."""
    if by:
        asked = GroupColumns(by, step, cluster=cluster)
        return Grouped.of(study.columns(asked.columns), asked, study.options)
    clusters = None
    if cluster:
        flags = {cluster: "--cluster"}
        columns = study.columns(flags)
        require_values(columns, flags)
        clusters = levels_of(columns[cluster])
    kept = complete(filter(None, [clusters]), len(study.corpus.documents) - 1)
    return Grouped(Groups.named(["all"], np.where(kept, 0, -1)), (), clusters)


def _check_outputs(
    inputs: list[Path], labels: File | None, uses: File | None, save_labels: File | None
) -> None:
    named = {"--uses": uses, "--save-labels": save_labels}
    outputs = {flag: Path(path) for flag, path in named.items() if path is not None}
    destination.require_distinct(outputs)
    for flag, path in outputs.items():
        if path.suffix.lower() != ".csv":
            raise UsageError(f"{flag} writes CSV, so its name must end in .csv, unlike {path}.")
        renewed = labels is not None and path.exists() and path.samefile(labels)
        if flag == "--uses" and renewed:
            raise UsageError(f"{path} has your labels. Give --uses another name.")
        destination.check(path, output_kinds.USES if flag == "--uses" else output_kinds.ANY, inputs)
        if flag == "--save-labels" and path.exists() and not renewed:
            raise UsageError(
                f"{path} exists, and may hold your names. Give it as --labels too, or remove it."
            )


@listing_options()
def senses(
    corpus: Source,
    words: WordSets,
    *,
    by: str | None = None,
    step: float | str | None = None,
    cluster: str | None = None,
    kinds: int | None = None,
    labels: File | None = None,
    save_labels: File | None = None,
    uses: File | None = None,
    model: Model | File | None = None,
    embedder: Function | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Senses:
    """Sort each word's uses into eight `kinds`, and give their shares in the groups of `by`.

    A kind may be a sense, a topic or a phrase, and only a person can say which. `save_labels`
    writes a table in which to name and merge them, and `labels` reads it. `uses` writes a table of
    every use with its kind. Documents that share a value of `cluster` count as one. `embedder` is a
    function of your own, as for `Study.uses`.

    >>> import random, robustgram
    >>> farm, desk = "cat dog barn hay rat mouse", "screen disk file key chip mouse"
    >>> texts = [" ".join(random.choices(own.split(), k=30)) for own in (farm, farm, desk) * 40]
    >>> first, second = robustgram.senses(texts, "mouse", kinds=2, dim=8, sample=0)
    >>> first.words[0] in farm, second.words[0] in desk
    (True, True)
    """
    if kinds is not None:
        whole_number(kinds, "--kinds", least=2, most=MOST_KINDS)
        if labels is not None:
            raise UsageError("--labels says what the kinds are. Leave out --kinds.")
    named, given = read_word_sets(words), None if labels is None else read_labels(Path(labels))
    _check_outputs([*inputs_of(corpus), *named_files(options)], labels, uses, save_labels)
    columns = GroupColumns(by, step).columns | ({cluster: "--cluster"} if cluster else {})
    wanted = Wanted(columns, every_column=uses is not None, text=True)
    study = open_study(
        [corpus], wanted, Embedding(model, None, embedder), options, Progress(progress)
    )
    counter = Counter(study, grouped_by(study, by, step, cluster))
    warn_if_unwritten(study)
    each = (Contexts(study, word) for word in study.find(named))
    every = [labelled(own, given) if given else clustered(own, kinds or KINDS) for own in each]
    if save_labels is not None:
        write_labels(Path(save_labels), label_rows(every, given))
    if uses is not None:
        _write_uses(Path(uses), every)
    middles = counter.groups.middles
    found = [row for own in every for row in counter.shares(own)]
    return Senses(found, by or "", None if middles is None else middles.tolist())
