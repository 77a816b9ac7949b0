"""The penalties that are applied to all words at once, in a few sweeps in each epoch.

x_v and y_v are the input and the output vector of the word v. Its weight is w_v = n_v^p, where n_v
is its expected count after subsampling, and p is --penalty-power. The penalties are

    spelling   λ3 (Σ_v w_v c_v⁴ ‖x_v − s_v‖² + RIDGE Σ_g ‖z_g‖²)
    sparsity   λ4 Σ_v w_v (‖x_v‖₁ + ‖y_v‖₁)
    synonyms   λ5 Σ_pairs min(w_u, w_v) ‖x_u − x_v‖²
    anchor     λ6 Σ_v w_v ‖x_v − where it started‖²

where λ3 to λ6 are --spelling, --sparsity, --synonym-strength and --anchor. s_v is made of the
vectors z_g of v's character n-grams, and `spelling.py` explains the rest of that penalty.

A run may start from the vectors of an earlier model. The anchor's w_v then come from the words'
counts in that model, if those are given, so a word is held as firmly as it was known. All the other
w_v come from this corpus, except that a word moves its n-grams by the larger of its two weights.

All but sparsity are a `Pull`, which draws each x_v towards a mix of some other vectors.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from ..backends.sweeps import Pull, Sweeps
from ..backends.task import Backend, Matrix, Parameters
from ..corpus.encoded import Corpus
from ..corpus.word_choice import keep_chances
from ..options import Options
from ..runtime.arrays import Doubles, Longs
from .fit import Guidance, InitialVectors
from .paces import paces
from .spelling import Spelling, shared_ngrams

_WARM_UP_SWEEPS = 20  # these fit the n-grams to earlier vectors, before they may pull on them
_SPECTRAL_WARM_UP_SWEEPS = 3  # a spectral start is rough itself, so a rough fit will do
_POWER_WITHOUT_FLAG = 0.5  # p for skip-gram and CBOW, which have no --penalty-power


class Penalties:
    """Those of the four penalties that a run asks for."""

    def __init__(
        self, corpus: Corpus, options: Options, guidance: Guidance, parameters: Parameters
    ) -> None:
        """`parameters` must still hold the starting vectors, which the anchor copies."""
        self._parameters = parameters
        self._n_warm_up_sweeps = 0
        if guidance.start:
            self._n_warm_up_sweeps = _WARM_UP_SWEEPS
        elif options.start == "spectral":
            self._n_warm_up_sweeps = _SPECTRAL_WARM_UP_SWEEPS
        self._pulls: list[Pull] = []
        self._l1_strengths: list[Doubles] = []  # λ4 w_v (n_words,), for x and then for y
        self.spelling: Spelling | None = None

        weights = _word_weights(corpus.counts, options)
        earlier_weights = _word_weights(_earlier_counts(corpus, guidance.start), options)
        if options.spelling:
            shared = shared_ngrams(corpus.keys, options.ngrams)
            if len(shared.codes):
                teaching_weights = np.maximum(weights, earlier_weights)
                self.spelling = Spelling(shared, weights, teaching_weights, options)
                self._pulls.append(self.spelling.pull)
        if guidance.synonyms is not None:
            self._pulls.append(_synonym_pull(guidance.synonyms, options.synonym_strength * weights))
        if guidance.start and options.anchor:
            self._pulls.append(_anchor_pull(parameters.inputs, options.anchor * earlier_weights))
        if options.sparsity:
            strengths = options.sparsity * weights
            self._l1_strengths.append(strengths)
            if options.loss != "hierarchical":  # there y belongs to a tree's nodes, not to words
                self._l1_strengths.append(strengths)

        word_paces = paces(corpus, options)
        if word_paces is not None:
            self._pulls = [
                replace(pull, strengths=pull.strengths * word_paces) for pull in self._pulls
            ]
            self._l1_strengths = [strengths * word_paces for strengths in self._l1_strengths]

    def sweeps(self, backend: Backend, resumed: bool = False) -> Sweeps | None:
        """The object that applies the penalties on `backend`, or None if there are none."""
        if not (self._pulls or self._l1_strengths):
            return None
        sweeps = Sweeps(backend, self._parameters, self._pulls, self._l1_strengths)
        if self.spelling and not resumed:
            for _ in range(self._n_warm_up_sweeps):
                # Words move in proportion to `time`, but n-grams take a whole step in any sweep.
                sweeps.apply(time=0.0)
        return sweeps


def _word_weights(counts: Longs, options: Options) -> Doubles:
    """w_v (n_words,) for words that occur `counts` (n_words,) times."""
    power = options.penalty_power if options.method == "rg" else _POWER_WITHOUT_FLAG
    expected_counts = counts * keep_chances(counts, options.sample)
    weights: Doubles = expected_counts**power
    weights[counts == 0] = 0  # a word that the text lacks stays where it is
    return weights


def _earlier_counts(corpus: Corpus, start: InitialVectors | None) -> Longs:
    """The count (n_words,) behind each word's starting vector, or 0 if it has no such vector.

    If the earlier counts are not given, those in this corpus stand in for them.
    """
    counts = np.zeros_like(corpus.counts)
    if start is not None:
        word_ids = start.word_ids
        counts[word_ids] = corpus.counts[word_ids] if start.counts is None else start.counts
    return counts


def _anchor_pull(x: Matrix, strengths: Doubles) -> Pull:
    """Draw each row of `x` back to where it is now, by `strengths` (n_words,), which are λ6 w_v."""
    n_words = len(strengths)
    starting_x = Matrix.zeros(n_words, x.dim)
    starting_x.rows[:] = x.rows
    return Pull(strengths, mix=eye_array(n_words, format="csr"), sources=starting_x)


def _synonym_pull(pairs: Longs, strengths: Doubles) -> Pull:
    """Draw together the word ids in `pairs` (n_pairs, 2). `strengths` (n_words,) are λ5 w_v.

    The penalty draws each word towards the weighted mean of its synonyms. But all words move at
    once, so two that each went most of the way to the other would swap sides. A word is therefore
    drawn to the point halfway to that mean. Its distance from that point is half as large, so the
    strength is doubled, which leaves a small step as it was.
    """
    n_words = len(strengths)
    pair_strengths = strengths[pairs].min(axis=1)
    links = csr_array((pair_strengths, (pairs[:, 0], pairs[:, 1])), shape=(n_words, n_words))
    links = links + links.T
    totals = links.sum(axis=1)
    mean_of_synonyms = diags_array(1 / np.where(totals > 0, totals, 1)) @ links
    halfway = csr_array((eye_array(n_words) + mean_of_synonyms) / 2)
    return Pull(strengths=2 * totals, mix=halfway, sources=None)  # the mix is of x itself
