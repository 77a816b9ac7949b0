"""A word's rows in a regression, and the check that each term can be estimated at all."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...runtime.arrays import Doubles, Floats, Key
from ...runtime.errors import RobustgramError, some, warn
from ..design.columns import decides
from ..design.factors import Levels, Numbers, Term, name_of
from ..design.terms import TermArrays, cells, term_arrays
from ..regression.effect import Effects, contrasts, effects
from ..regression.fit import Fit
from ..regression.rows import Observations
from ..regression.splits import FEWEST_CLUSTERS, FEWEST_DOCUMENTS, enough
from ..regression.wild import wild_test
from ..sample import MOST_USES, Batch, Sample, thinned

_FEWEST_IN_ALL = 4  # clusters: as many as two sides need


@dataclass(frozen=True)
class Estimate:
    """A word and a term. One that is too rare to judge has None for its figures."""

    word: Key
    term: str
    effect: float | None = None  # 0 for the same use at all levels, 1 for unrelated, 2 at most
    low: float | None = None  # where the effect of another such sample would lie, 95 times in 100
    high: float | None = None
    p: float | None = None
    q: float | None = None  # p, corrected for the number of rows
    significant: bool = False
    count: int = 0  # the word's uses
    squared_norm: float | None = None  # of the coefficient, if the term has only one, as in conText
    neighbours: dict[str, list[Key]] = field(default_factory=dict)  # of each level
    firm: dict[str, list[Key]] = field(default_factory=dict)  # those that another sample would have
    note: str = ""  # why there are no figures
    vectors: dict[str, Floats] = field(default_factory=dict, repr=False, compare=False)
    repeats: int = 0  # further uses in text that repeats earlier text, which `count` leaves out


@dataclass(frozen=True)
class _Fitted:
    held: Fit
    arrays: TermArrays
    shares: Doubles  # of each word's weight at each level
    among: Doubles
    effects: Effects


class Estimator:
    def __init__(self, sample: Sample) -> None:
        self._sample, self._terms = sample, sample.design.terms
        for term in self._terms:
            self._check(term)
        kept, size = np.flatnonzero(sample.design.kept), len(sample.tokens)
        self._examples = np.zeros(size, np.int64)  # a document of each group
        self._examples[sample.design.groups[kept]] = kept

    def _fitted(self, rows: Observations, term: Term, least: int) -> _Fitted | None:
        """The fit of a term, without each word's rows in cells that have too little of it."""
        if not rows:
            return None
        size = (cell := cells(term, rows.documents)).max() + 1
        own, distinct = rows.words * size + cell, np.unique(rows.clusters * size + cell, True)[1]
        sizes = np.bincount(own, rows.uses), np.bincount(own), np.bincount(own[distinct])
        if not (rows := rows.taking(enough(*sizes, least)[own])):
            return None
        arrays = term_arrays(term, self._terms, rows.documents, rows.words, rows.units)
        size = (cell := cells(term, rows.documents)).max() + 1
        masses = np.bincount(rows.words * size + cell, rows.weights, rows.size * size)
        shares = masses.reshape(-1, size)[:, arrays.cells] / rows.totals(rows.weights)[:, None]
        held = Fit.of(rows, arrays.strata).holding(arrays.others)
        among = contrasts(shares, arrays.lower_levels)
        found = effects(held, np.hstack([arrays.lower, arrays.own]), arrays.levels, among)
        return _Fitted(held, arrays, shares, among, found)

    def _check(self, term: Term) -> None:
        """Refuse a term that could not be estimated even for a word that is in every document."""
        sample, name = self._sample, name_of(term)
        noun = f"clusters of {c.name!r}" if (c := sample.design.clusters) else "documents"
        if (size := len(np.unique(sample.clusters))) < _FEWEST_IN_ALL:
            raise RobustgramError(
                f"There are too few {noun}: {size}, and a regression needs {_FEWEST_IN_ALL}. Add "
                f"text{', or leave out --cluster and speak of these texts only' if c else ''}."
            )
        at = thinned(sample.groups[sample.documents], MOST_USES)
        rows = Observations.of_uses(
            np.ones((len(at), 1), "f"), at, np.zeros_like(at), sample.described
        )
        fitted = self._fitted(rows, term, 0)
        if not (fitted and fitted.among.any()):
            need = f"{FEWEST_DOCUMENTS} documents" + (
                f" of {FEWEST_CLUSTERS} clusters" if c else ""
            )
            raise RobustgramError(
                f"There are too few {noun} to judge {name!r}: it needs {need} at each of "
                f"{'four combinations of levels' if term[1:] else 'two levels'}. Add text, or "
                f"leave out the term{' or --cluster' if c else ''}."
            )
        others = [other for other in self._terms if not set(other) >= set(term)]
        if not fitted.effects.known[0]:
            raise RobustgramError(
                f"In --formula, {name!r} is determined by {some([*map(name_of, others)])}, so "
                "they cannot be told apart. Leave one of them out."
            )
        if isinstance(first := term[0], Levels) and not term[1:]:
            groups = np.where(sample.design.kept, first.codes, -1)
            for other, *rest in others:
                if isinstance(other, Numbers) and not rest and decides(other, groups):
                    warn(
                        f"{name!r} is determined by {other.name!r}, so it is judged only by a jump "
                        "where its levels meet, which can show little. Consider leaving one out."
                    )

    def measure(self, batch: Batch) -> list[list[Estimate]]:
        """Each word's row for each term."""
        rows, counts = self._sample.rows(batch), self._sample.counts(batch).sum(axis=1).tolist()
        figures = [self._figures(batch, rows, term) for term in self._terms]
        estimates = []
        for at, (word, places) in enumerate(batch):
            uses = {"count": counts[at], "repeats": int(self._sample.repeats(places).sum())}
            cells = (uses | of_term.get(at, {"note": "too rare"}) for of_term in figures)
            names = map(name_of, self._terms)
            estimates.append(
                [Estimate(word.name, n, **c) for n, c in zip(names, cells, strict=True)]
            )
        return estimates

    def _figures(self, batch: Batch, rows: Observations, term: Term) -> dict[int, dict[str, Any]]:
        study = self._sample.study
        if not (fitted := self._fitted(rows, term, study.options.min_count)):
            return {}
        sizes, arrays, sources = fitted.effects, fitted.arrays, fitted.held.rows.sources.tolist()
        p = wild_test(fitted.held.holding(arrays.lower), sizes.parts)[0]
        words, levels = (own.tolist() for own in np.nonzero(fitted.shares * sizes.known[:, None]))
        groups = np.array([self._alike(term, int(document)) for document in arrays.examples])
        forms, means = [batch[sources[at]][0].rows for at in words], sizes.vectors[words, levels]
        scores, presence = sizes.scores[words, levels], self._sample.presence
        near = study.neighbours.of(means, scores, forms, groups[levels], presence)
        found: dict[int, dict[str, Any]] = {}
        for at in np.flatnonzero(sizes.known).tolist():
            figures = {"effect": sizes.size, "low": sizes.low, "high": sizes.high, "p": p}
            found[sources[at]] = {name: float(own[at]) for name, own in figures.items()}
            norm = _squared_norm(term, fitted.among[at], sizes.vectors[at])
            found[sources[at]] |= {
                "squared_norm": norm,
                "neighbours": {},
                "firm": {},
                "vectors": {},
            }
        for at, level, own, vector in zip(
            words, levels, near, means @ study.embedder.to_model, strict=True
        ):
            found[sources[at]]["neighbours"][arrays.labels[level]] = own.words
            found[sources[at]]["firm"][arrays.labels[level]] = own.firm
            found[sources[at]]["vectors"][arrays.labels[level]] = vector
        return found

    def _alike(self, term: Term, document: int) -> Any:
        """Which groups have this document's names in a term."""
        same = np.ones(len(self._examples), bool)
        for factor in (factor for factor in term if isinstance(factor, Levels)):
            same &= factor.codes[self._examples] == factor.codes[document]
        return same


def _squared_norm(term: Term, among: Doubles, vectors: Floats) -> float | None:
    """The square of a difference, of a slope, or of a difference between those."""
    used = among.any(axis=1)
    if np.count_nonzero(used) != 2 ** len(term) or np.linalg.matrix_rank(among, 1e-6) != 1:
        return None
    coefficient = np.sign(among[:, abs(among).sum(axis=0).argmax()]) @ vectors
    width = np.prod([factor.width for factor in term if isinstance(factor, Numbers)])
    with np.errstate(all="ignore"):  # a column's unit may be too small for its square
        squared = float(coefficient @ coefficient / width**2)
    return squared if np.isfinite(squared) else None
