"""Rank words by how much their use differs between corpora, groups or the values of a column."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from ..corpus.sources import Source
from ..model.model import Model
from ..options import listing_options, whole_number
from ..options.keywords import TrainOptions
from ..reports import figures
from ..runtime.arrays import Key, Longs
from ..runtime.errors import UsageError
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.tables import Tabular, as_dict
from ..training.load_corpus import announcing
from . import limits
from .contrast import on_first
from .design import Design
from .findings import Finder, Finding
from .groups import Name, Question
from .quotations import as_written
from .reasons import Quotation, drivers, quotation
from .space import Space
from .study import Study
from .uses import Uses
from .word_sets import WordSet, WordSets, read_word_sets

MOST_EXPLAINED = 200  # rows that get reasons, unless `top` or `words` says how many
_REASONS = "drivers_a", "drivers_b", "passage_a", "passage_b"


@dataclass(frozen=True)
class Change:
    """A word's row. One that is too rare to judge has None for its figures."""

    word: Key
    change: float | None  # distance less chance, which is the effect as far as it is sure
    distance: float | None  # 1 − the cosine of the word's mean contexts on the two sides
    chance: float | None  # the part of the distance that is put down to chance
    p: float | None
    q: float | None  # p, corrected for the number of words
    significant: bool
    count_a: int
    count_b: int
    neighbours_a: list[Key]
    neighbours_b: list[Key]
    a: str = ""  # the sides' names, which vary from word to word if there are over two groups
    b: str = ""
    effect: float | None = None  # the distance without the bias of a small sample
    low: float | None = None  # where the effect of another such sample would lie, 95 times in 100
    high: float | None = None
    least_p: float | None = None  # the lowest p that so few documents could give
    flag: str = ""  # a phrase or document that explains the effect, or why there is no figure
    turn: Name | None = None  # the first value of a numeric column after the greatest change
    drivers_a: list[Key] = field(default_factory=list)  # these four come with `reasons`
    drivers_b: list[Key] = field(default_factory=list)
    passage_a: str = ""
    passage_b: str = ""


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
        unused |= {"turn"} if all(row["turn"] is None for row in rows) else set()
        return [{name: row[name] for name in row if name not in unused} for row in rows]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' effects between their neighbours, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ..reports.changes import draw

        draw(self.to_dicts(), self.a, self.b, Path(path))


class _Sides:
    """The two sides that a split makes of the groups: their names, and their counts of words."""

    def __init__(self, study: Study) -> None:
        self._groups, self._counts = study.groups, study.counts
        names = self._groups.names
        usual = ("before", "after") if self._groups.ordered else ("one group", "the others")
        self.usual = (str(names[0]), str(names[1])) if len(names) == 2 else usual

    def names(self, split: int) -> tuple[str, str]:
        names = self._groups.names
        if len(names) == 2:
            return self.usual
        if self._groups.ordered:
            return f"..{names[split]}", f"{names[split + 1]}.."
        return str(names[split]), self.usual[1]

    def counts(self, split: int) -> Longs:
        first = on_first(np.arange(len(self._groups.names)), split, self._groups.ordered)
        counts: Longs = np.stack([first, ~first]).astype(np.int64) @ self._counts
        return counts

    def turn(self, split: int) -> Name | None:
        return self._groups.names[split + 1] if self._groups.ordered else None


def _rows(
    found: list[tuple[Finding, float]], sides: _Sides, space: Space, fdr: float, team: Team
) -> list[Change]:
    rows: dict[int, Change] = {}
    by_split = defaultdict(list)
    for at, (finding, _) in enumerate(found):
        by_split[finding.split].append(at)

    def describe(members: list[int]) -> None:
        split = found[members[0]][0].split
        counts, words = sides.counts(split), [found[at][0].word for at in members]
        means = np.stack([found[at][0].contrast.means for at in members], axis=1)
        near = [space.neighbours(words, means[side], counts[side] > 0) for side in (0, 1)]
        for at, near_a, near_b in zip(members, *near, strict=True):
            (finding, q), (a, b) = found[at], sides.names(split)
            apart, (count_a, count_b) = finding.contrast, counts[:, finding.word.rows].sum(axis=1)
            rows[at] = Change(
                word=finding.word.name,
                change=finding.change,
                distance=apart.distance,
                chance=apart.distance - finding.change,
                p=finding.verdict.p,
                q=q,
                significant=q <= fdr,
                count_a=int(count_a),
                count_b=int(count_b),
                neighbours_a=near_a,
                neighbours_b=near_b,
                a=a,
                b=b,
                effect=apart.effect,
                low=apart.low,
                high=apart.high,
                least_p=finding.verdict.least,
                turn=sides.turn(split),
            )

    parts = (own[at : at + 1024] for own in by_split.values() for at in range(0, len(own), 1024))
    list(team.map(describe, parts))
    return [rows[at] for at in range(len(found))]


def _unjudged(word: WordSet, sides: _Sides, why: str) -> Change:
    count_a, count_b = sides.counts(0)[:, word.rows].sum(axis=1).tolist()
    figures = None, None, None, None, None
    return Change(word.name, *figures, False, count_a, count_b, [], [], *sides.names(0), flag=why)


def _reasons(
    uses: Uses, design: Design, finding: Finding, places: Longs
) -> tuple[list[list[Key]], list[Quotation]]:
    groups, means = design.groups, finding.contrast.means
    first = on_first(groups.of[uses.owners(places)], finding.split, groups.ordered)
    sides = places[first], places[~first]
    quoted = [
        quotation(uses, finding.word, own, 2 * means[side] - means[1 - side])
        for side, own in enumerate(sides)
    ]
    return drivers(uses, finding.word, sides, means[0] - means[1]), quoted


@listing_options()
def compare(
    a: Source,
    b: Source | None = None,
    *,
    by: str | None = None,
    step: float | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    model: Model | str | os.PathLike[str] | None = None,
    words: WordSets | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    reasons: bool = False,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Comparison:
    """Rank words by how much more their use differs between groups than chance would have it.

    The groups are two corpora, or the values of the column `by`, which `where` can pick and `step`
    can round down. Numbers and dates are taken in order, and give each word a `turn`. The columns
    in `control` are held fixed, and documents that share a value of `cluster`, such as an author,
    count as one. With a `model` of pretrained vectors, nothing is trained.

    All words are tested, or only `words`, which may be sets such as "colour|color" or "boil*".
    `top` limits the list, and `reasons` adds context words and passages. Of the words that are
    marked significant, a share of `fdr` at most are so by chance.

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
    if not (isinstance(fdr, float) and 0.001 <= fdr < 1):
        raise UsageError(f"--fdr must be a number from 0.001 to below 1, not {fdr!r}.")
    controls = [control] if isinstance(control, str) else list(control or ())
    question, display = Question(by, step, controls, cluster), Progress(progress)
    study, listed = Study(options, model, display), [] if words is None else read_word_sets(words)
    least = study.options.min_count
    with announcing(display):
        study.read(a, b, question)
        study.groups = limits.coarsened(limits.with_whole_clusters(study.groups))
        (asked,) = study.settle(study.find(listed) if listed else [])
        design, sides = Design(study.groups), _Sides(study)
        floor = limits.check_design(design, study.sizes, trained=model is None)
        counts = study.corpus.counts
        asked = asked or [
            WordSet(key, np.array([row]))
            for row, key in enumerate(study.corpus.keys)
            if counts[row] >= 2 * least
        ]
        uses, space = study.embed()

    with Team(study.options.threads) as team, threadpool_limits(1):
        finder = Finder(uses, design, least, study.options.seed, team)
        measured = finder.each(asked, finder.measure, display)
        findings = [finding for finding in measured if finding]
        rare = [word for word, found in zip(asked, measured, strict=True) if not found and listed]
        why = limits.explain_rare(study, rare, stop=not findings)
        rates = finder.settle(findings, fdr)
        limits.check_floor(design, floor, len(findings), fdr)
        ranked = sorted(
            zip(findings, rates.tolist(), strict=True), key=lambda r: (-r[0].change, r[0].verdict.p)
        )[:top]
        by_name = {finding.word.name: finding for finding, _ in ranked}
        flagged = [f.word for at, (f, q) in enumerate(ranked) if q <= fdr or at < MOST_EXPLAINED]
        flags = finder.each(
            flagged, lambda w, at: (w.name, finder.flag(by_name[w.name], at)), display
        )
        shown = [f.word for f, _ in ranked[: None if top or listed else MOST_EXPLAINED]] * bool(
            reasons
        )
        explained = finder.each(
            shown, lambda w, at: _reasons(uses, design, by_name[w.name], at), display
        )
        rows = _rows(ranked, sides, space, fdr, team)

    flag_of = dict(flags)
    rows = [replace(row, flag=flag_of[row.word]) if row.word in flag_of else row for row in rows]
    passages = iter(as_written([q for _, two in explained for q in two], a, b, study))
    for at, ((drivers_a, drivers_b), _) in enumerate(explained):
        passage_a, passage_b = next(passages), next(passages)
        rows[at] = replace(
            rows[at],
            drivers_a=drivers_a,
            drivers_b=drivers_b,
            passage_a=passage_a,
            passage_b=passage_b,
        )
    rows += [_unjudged(word, sides, reason) for word, reason in zip(rare, why, strict=True)]
    discoveries = int((rates <= fdr).sum())
    return Comparison(
        *sides.usual, rows[:top], len(findings), discoveries, fdr, study.groups.names, floor
    )
