"""Lay vectors on a plane, with neighbours kept close (t-SNE, van der Maaten & Hinton 2008)."""

import numpy as np

from ..runtime.arrays import Floats, unit

_PERPLEXITY, _BLOCK = 15, 48
_STEPS, _EARLY = 350, 80  # in the early ones attraction is exaggerated, so that clusters form


def _affinities(units: Floats) -> Floats:
    size = len(units)
    gaps = 1 - units @ units.T
    np.fill_diagonal(gaps, 9)
    nearest = np.argsort(gaps, axis=1)[:, : min(4 * _PERPLEXITY, size - 1)]
    near = np.take_along_axis(gaps, nearest, axis=1)
    near -= near[:, :1].copy()
    wanted, sharpness = np.log(min(_PERPLEXITY, size / 3)), np.full((size, 1), 3.0)
    for step in 8 / 2 ** np.arange(12):  # a bisection, on the logarithm
        chances = np.exp(-near * np.exp(sharpness))
        chances /= chances.sum(axis=1, keepdims=True)
        entropy = -(chances * np.log(chances + 1e-30)).sum(axis=1, keepdims=True)
        sharpness += np.where(entropy > wanted, step, -step)
    affinities = np.zeros_like(gaps)
    np.put_along_axis(affinities, nearest, chances, axis=1)
    both: Floats = (affinities + affinities.T) / (2 * size)
    return both


def _repulsions(places: Floats) -> Floats:
    """Σ_j c² (y_i − y_j) / Σ c, with c = 1 / (1 + distance²), in blocks that stay in the cache."""
    lengths, ones = (places**2).sum(axis=1, keepdims=True), np.ones((len(places), 1), "f")
    left, right = np.hstack([-2 * places, lengths + 1, ones]), np.hstack([places, ones, lengths])
    sums, total, across = np.empty_like(right), -float(len(places)), right.T.copy()
    for rows in (slice(at, at + _BLOCK) for at in range(0, len(places), _BLOCK)):
        close = left[rows] @ across
        np.reciprocal(np.maximum(close, 1, out=close), out=close)
        total += float((close @ ones).sum())
        sums[rows] = np.square(close, out=close) @ right
    found: Floats = (sums[:, 2:3] * places - sums[:, :2]) / np.float32(total)
    return found


def project(vectors: Floats) -> Floats:
    """Places from 0 to 1. The time grows with the square of the rows."""
    units, size = unit(vectors - vectors.mean(axis=0)), len(vectors)
    places = np.random.default_rng(0).normal(0, 1e-3, (size, 2)).astype(np.float32)
    if size > 3:
        wanted = _affinities(units).astype("f")
        first, second = wanted.nonzero()
        wanted, speed = wanted[first, second], np.zeros_like(places)
        starts = first.searchsorted(np.arange(size))
        for step in range(_STEPS):
            gaps = (points := places.view(np.complex64).ravel())[second] - points[first]
            pulls = np.add.reduceat(gaps * (wanted / (1 + gaps.real**2 + gaps.imag**2)), starts)
            pulls = pulls.view(np.float32).reshape(size, 2) * (12 if step < _EARLY else 1)
            rate = size / (12 if step < _EARLY else 2)
            speed = 0.8 * speed + rate * (pulls + _repulsions(places))
            places += speed
    places -= places.min(axis=0)
    scaled: Floats = places / np.maximum(places.max(axis=0), 1e-30)
    return scaled


def faithfulness(vectors: Floats, places: Floats) -> tuple[int, float]:
    """A number of nearest words, and how many of those on the map are truly so, on average."""
    most = min(10, len(vectors) // 3)
    if not most:
        return 0, 0.0
    units = unit(vectors)
    gaps = -units @ units.T, (places**2).sum(axis=1) - 2 * places @ places.T
    for gap in gaps:
        np.fill_diagonal(gap, np.inf)
    true, drawn = (np.argpartition(gap, most, axis=1)[:, :most] for gap in gaps)
    return most, float((true[:, :, None] == drawn[:, None]).sum() / len(units))
