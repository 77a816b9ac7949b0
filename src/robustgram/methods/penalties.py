"""The penalties that are applied to all words at once, a few times in each epoch.

With w_v = n_v^p, they are

    spelling   λ3 (Σ_v w_v c_v⁴ ‖x_v − s_v‖² + RIDGE Σ_g ‖z_g‖²)
    sparsity   λ4 Σ_v w_v (‖x_v‖₁ + ‖y_v‖₁)
    synonyms   λ5 Σ_pairs min(w_u, w_v) ‖x_u − x_v‖²
    anchor     λ6 Σ_v w_v ‖x_v − where it started‖²

where s_v is the sum of the vectors z_g of v's n-grams, over the root of their number. Only
n-grams that another word has too count, and c_v is their share of v's n-grams. So a word that its
parts explain is held tightly, and "smallpox" is not drawn to "small".
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from ..backends.sweeps import Pull, Sweeps
from ..backends.task import Backend, Matrix, Parameters
from ..corpus.encoded import Corpus, keep_chances
from ..options import Options
from ..runtime.arrays import Doubles, Floats, Key, Longs, unit
from ..text.ngrams import ngrams
from .fit import Guidance

RIDGE = 0.2
LAST_STEP = 0.8  # the most of the way to s_v that a word goes at the end
_SURE = 100  # the w_v² at which that step is halved
AGREEING = 0.3, 0.7  # the cosines of y_v and s_v between which that step grows from none to all
_WARMING = 20  # steps that fit the n-grams to earlier vectors, before they may pull on them


class Ngrams(NamedTuple):
    """The character n-grams that two words or more have."""

    has: csr_array  # words by n-grams
    codes: Longs
    coverage: Doubles  # the share of each word's n-grams that are among them


def shared_ngrams(words: Sequence[Key], kind: str) -> Ngrams:
    owners, found = ngrams([str(word) for word in words], kind)
    codes, grams, users = np.unique(found, return_inverse=True, return_counts=True)
    shared = users > 1
    places = owners[shared[grams]], (np.cumsum(shared) - 1)[grams[shared[grams]]]
    narrow = [part.astype(np.int32) for part in places]  # there are up to twenty for each word
    has = csr_array((np.ones(len(places[0]), np.float32), narrow), (len(words), shared.sum()))
    totals = np.bincount(owners, minlength=len(words))
    return Ngrams(has, codes[shared], np.diff(has.indptr) / np.maximum(totals, 1))


def _diagonal(values: Doubles) -> csr_array:
    return diags_array(values.astype(np.float32), format="csr")


class Spelling:
    def __init__(self, grams: Ngrams, weights: Doubles, known: Doubles, options: Options) -> None:
        """Words are pulled by their `weights`, and teach the n-grams by their `known` ones."""
        self.codes, self.vectors = grams.codes, Matrix.zeros(len(grams.codes), options.dim)
        sizes, trust = np.diff(grams.has.indptr), grams.coverage**4
        mix = csr_array(_diagonal(np.maximum(sizes, 1) ** -0.5) @ grams.has)
        # Each z_g steps by its gradient over its row's sum in the Hessian, which cannot overshoot.
        weighted = mix.T @ _diagonal(known * trust)
        steps = 1 / (weighted @ np.sqrt(sizes) + RIDGE)
        update, strengths = csr_array(_diagonal(steps) @ weighted), options.spelling * weights
        self.pull = Pull(strengths * trust, mix, self.vectors, 1 - RIDGE * steps, update)
        last = 0 if options.sparsity else LAST_STEP * min(options.spelling, 1)
        self._last = (last * trust * (weights > 0) / (1 + weights**2 / _SURE)).astype("f")[:, None]
        self._wary = options.ngrams != "anywhere" and options.loss == "negative"

    def final_step(self, inputs: Floats, outputs: Floats, ngram_vectors: Floats) -> None:
        """A last step towards s_v, above all for rare words, whose own vectors are the noisiest.

        Spelling never pulled y_v, so it shows whether the word's use bears out its spelling.
        """
        mix = self.pull.mix
        mean_spelt, mean_output = mix.mean(axis=0) @ ngram_vectors, outputs.mean(axis=0)
        for rows in (slice(at, at + 4096) for at in range(0, len(inputs), 4096)):
            spelt, steps = mix[rows] @ ngram_vectors, self._last[rows]
            if self._wary:
                cosines = (unit(spelt - mean_spelt) * unit(outputs[rows] - mean_output)).sum(axis=1)
                steps = steps * np.interp(cosines, AGREEING, (0, 1))[:, None]
            inputs[rows] += steps * (spelt - inputs[rows])


def synonym_pull(pairs: Longs, weights: Doubles) -> Pull:
    links = csr_array((weights[pairs].min(axis=1), tuple(pairs.T)), (len(weights),) * 2)
    links = links + links.T
    totals = links.sum(axis=1)
    # A word heads twice as fast for the point halfway to its synonyms, so that two never cross.
    means = diags_array(1 / np.where(totals > 0, totals, 1)) @ links
    return Pull(2 * totals, csr_array((eye_array(len(weights)) + means) / 2), None)


class Penalties:
    def __init__(
        self, corpus: Corpus, options: Options, guidance: Guidance, parameters: Parameters
    ) -> None:
        def weigh(counts: Longs) -> Doubles:
            power = options.penalty_power if options.method == "rg" else 0.5
            weights: Doubles = (counts * keep_chances(counts, options.sample)) ** power
            return weights * (counts > 0)  # a word that the text lacks stays where it is

        self._parameters, self._start = parameters, guidance.start
        self._pulls: list[Pull] = []
        self.spelling: Spelling | None = None
        start, weights, earlier = guidance.start, weigh(corpus.counts), np.zeros_like(corpus.counts)
        if start:
            earlier[start.rows] = (
                corpus.counts[start.rows] if start.counts is None else start.counts
            )
        if options.spelling:
            grams = shared_ngrams(corpus.keys, options.ngrams)
            if len(grams.codes):
                self.spelling = Spelling(
                    grams, weights, np.maximum(weights, weigh(earlier)), options
                )
                self._pulls.append(self.spelling.pull)
        if guidance.synonyms is not None:
            self._pulls.append(synonym_pull(guidance.synonyms, options.synonym_strength * weights))
        if start and options.anchor:
            places = Matrix.zeros(len(weights), options.dim)
            places.rows[:] = parameters.inputs.rows
            same = eye_array(len(weights), format="csr")
            self._pulls.append(Pull(options.anchor * weigh(earlier), same, places))
        sparse_matrices = 1 if options.loss == "hierarchical" else 2  # a tree's nodes are no words
        self._sparse = [options.sparsity * weights] * sparse_matrices if options.sparsity else []

    def sweeps(self, backend: Backend, resumed: bool = False) -> Sweeps | None:
        if not (self._pulls or self._sparse):
            return None
        sweeps = Sweeps(backend, self._parameters, self._pulls, self._sparse)
        for _ in range(_WARMING if self._start and self.spelling and not resumed else 0):
            sweeps.apply(0.0)
        return sweeps
