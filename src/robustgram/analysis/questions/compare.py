"""Rank words by how much their use differs between corpora, groups or the values of a column."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source
from ...model.model import Model
from ...options import listing_options, whole_number
from ...options.keywords import TrainOptions
from ...reports import figures
from ...runtime.errors import UsageError
from ...runtime.progress import Progress
from ...runtime.tables import Tabular, as_dict
from ..design.groups import GroupColumns, Grouped, Groups, Name, coarsened
from ..embedders.functions import Function
from ..regression.discoveries import chances_real, q_values, reliabilities
from ..sample import Batch, Sample, Treatment, check_drift
from ..senses.named import Finder
from ..study.data import StudyData
from ..study.opening import Embedding, open_study
from ..study.word_sets import WordSet, WordSets, read_word_sets
from . import limits
from .changes import TURNS, Change, Comparer, Finding, side_names

MOST_EXPLAINED = 200  # rows that get reasons, unless `top` or `words` says how many
_REASONS = "drivers_a", "drivers_b", "passage_a", "passage_b"


@dataclass(frozen=True)
class Comparison(Tabular):
    a: str
    b: str
    changes: list[Change]  # the largest first
    tested: int
    discoveries: int  # among all that were tested
    fdr: float
    groups: list[Name] = field(default_factory=list)
    least_p: float = 0.0  # the lowest p that a word in every document could have

    def to_dicts(self) -> list[dict[str, Any]]:
        rows = [as_dict(row) | {"a": row.a or self.a, "b": row.b or self.b} for row in self.changes]
        unused = {name for name in _REASONS if not any(row["passage_a"] for row in rows)}
        unused |= set(TURNS) if all(row["turn"] is None for row in rows) else set()
        return [{name: row[name] for name in row if name not in unused} for row in rows]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' effects between their neighbours, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ...reports.changes import draw

        draw(self.to_dicts(), self.a, self.b, Path(path))


def _ranked(findings: list[Finding], fdr: float, top: int | None) -> tuple[list[Finding], int]:
    """The findings in order, with what depends on all words, and the number of discoveries.

    `top` drops discoveries last.
    """
    figures = [(each.row.p, each.row.distance, each.signal, each.noise) for each in findings]
    p, distances, signals, noises = np.array(figures).T
    changes, q = distances * reliabilities(signals, noises) * chances_real(p), q_values(p)
    order, ranked = np.lexsort((p, -changes)), []
    for at in order[np.sort(np.argsort(q[order] > fdr, kind="stable")[:top])].tolist():
        cells: dict[str, Any] = {"q": float(q[at]), "significant": bool(q[at] <= fdr)}
        cells |= {"change": float(changes[at]), "chance": float(distances[at] - changes[at])}
        ranked.append(replace(findings[at], row=replace(findings[at].row, **cells)))
    return ranked, int((q <= fdr).sum())


def _explained(
    comparer: Comparer,
    sample: Sample,
    ranked: list[Finding],
    first: int,
    reasons: bool,
    neighbours: bool,
) -> list[Change]:
    """The rows after a closer look at the `first` and the significant."""
    rows = [finding.row for finding in ranked]
    chosen = {f.word.name: at for at, f in enumerate(ranked) if f.row.significant or at < first}

    def work(batch: Batch) -> list[dict[str, Any]]:
        own = [chosen[word.name] for word, _ in batch]
        wanted = [reasons and at < first for at in own]
        return comparer.look_closer(batch, [ranked[at] for at in own], wanted, neighbours)

    closer = sample.each([ranked[at].word for at in chosen.values()], work, sample.study.progress)
    for at, cells in zip(chosen.values(), closer, strict=True):
        rows[at] = replace(rows[at], **cells)
    return rows


def compare_in(
    study: StudyData,
    grouped: Grouped,
    drift: Treatment,
    listed: Sequence[WordSet] = (),
    top: int | None = None,
    fdr: float = 0.05,
    reasons: bool = False,
) -> Comparison:
    """What `compare` does once it has a study and its groups."""
    grouped = replace(grouped, groups=(groups := coarsened(grouped.groups)))
    sample = Sample.of(study, grouped.design(smooth=True), drift)
    limits.check_sides(sample, groups)
    words, comparer = listed or limits.common_words(study), Comparer(sample, grouped)
    measure = partial(comparer.measure, neighbours=not top)  # or only for the words that stay
    found = sample.each(words, measure, study.progress, spread=True)
    rare = [word for word, finding in zip(listed, found, strict=False) if not finding]
    counts = sample.each(rare, lambda batch: list(zip(batch, sample.counts(batch), strict=True)))
    unjudged, tested = [(word, own) for (word, _), own in counts], sum(map(bool, found))
    why = limits.explain_rare(sample, groups, unjudged, stop=not tested)
    floor = limits.check_floor(sample, tested, fdr)
    ranked, discoveries = _ranked(list(filter(None, found)), fdr, top)
    del found
    first = top or len(listed) or MOST_EXPLAINED
    rows = _explained(comparer, sample, ranked, first, reasons, bool(top))
    for ((word, places), by_group), flag in zip(counts, why, strict=True):
        rows.append(comparer.row(word, places, by_group, flag=flag))
    a, b = ("before", "after") if groups.ordered else ("one group", "the others")
    a, b = side_names(groups, 0) if len(groups.names) == 2 else (a, b)
    return Comparison(a, b, rows[:top], tested, discoveries, fdr, groups.names, floor)


@listing_options()
def compare(
    a: Source,
    b: Source | None = None,
    *,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    model: Model | str | os.PathLike[str] | None = None,
    words: WordSets | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    reasons: bool = False,
    drift: Treatment = "remove",
    transform: str | os.PathLike[str] | None = None,
    embedder: Function | None = None,
    labels: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Comparison:
    """Rank words by how much more their use differs between groups than chance would have it.

    The groups are two corpora, or the values of the column `by`, which `where` can pick and `step`
    can round down. Numbers and dates are taken in order, and give each word a `turn`. The columns
    in `control` are held fixed, and documents that share a value of `cluster`, such as an author,
    count as one. With a `model` of pretrained vectors, nothing is trained, and a `transform` for
    them gives conText's embedder. `embedder` is a function of your own, as for `Study.uses`. What
    all words share in a group is taken out, unless `drift` is "keep".

    All words are tested, or only `words`, which may be sets such as "colour|color" or "boil*".
    `top` limits the list, and drops significant words last. `reasons` adds context words and
    passages. Of the words that are marked significant, a share of `fdr` at most are so by chance.

    With `labels` from `senses`, a kind such as "energy:vigour" serves as a word.

    >>> import random, robustgram
    >>> def texts(*topics):
    ...     return [" ".join(random.choices(topic.split(), k=40)) for topic in topics * 100]
    >>> early = texts("cat dog barn hay rat mouse", "screen disk file key chip")
    >>> late = texts("cat dog barn hay rat", "screen disk file key chip mouse")
    >>> first = robustgram.compare(early, late, dim=8, sample=0, epochs=2).changes[0]
    >>> first.word, first.significant
    ('mouse', True)
    """
    if top is not None:
        whole_number(top, "--top")
    limits.check_fdr(fdr)
    check_drift(drift)
    controls = [control] if isinstance(control, str) else list(control or ())
    asked, listed = (
        GroupColumns(by, step, controls, cluster),
        [] if words is None else read_word_sets(words),
    )
    if (b is None) == (not by):
        raise UsageError("Give two corpora, or one with --by COLUMN.")
    sources = [a] if b is None else [a, b]
    wanted, embedding = Wanted(asked.columns, text=reasons), Embedding(model, transform, embedder)
    finder = Finder(labels)
    study = open_study(sources, wanted, embedding, options, Progress(progress), spread=True)
    if study.sides:
        of = np.repeat([0, 1], [len(side.documents) for side in study.sides])
        grouped = Grouped(Groups.named([side.name for side in study.sides], of))
    else:
        grouped = Grouped.of(study.columns(asked.columns), asked, study.options)
    return compare_in(study, grouped, drift, finder.find(study, listed), top, fdr, reasons)
