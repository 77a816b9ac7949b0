"""The spelling penalty, which draws each word's vector x_v towards s_v, a sum of its n-grams'.

    λ3 (Σ_v w_v c_v⁴ ‖x_v − s_v‖² + RIDGE Σ_g ‖z_g‖²)

An n-gram is a run of a word's characters. --ngrams chooses their kind: the word's "starts", its
"ends", or runs from "anywhere" in it. An n-gram g has a vector z_g only if two words or more share
it. s_v is the sum of the z_g of the word v, divided by the square root of their number.

c_v is the share of v's n-grams that have a vector. So a word that its parts explain is held
tightly, and "smallpox" is not drawn to "small". λ3 is --spelling, and w_v is a weight that grows
with the word's count, as `penalties.py` defines it.

After training, `Spelling.final_step` moves each word once more towards its s_v.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..backends.sweeps import Pull
from ..backends.task import Matrix
from ..options import Options
from ..runtime.arrays import Doubles, Floats, Key, Longs, unit
from ..runtime.parallel import Team
from ..text.ngrams import ngrams

RIDGE = 0.2  # the strength of the penalty that keeps the n-grams' vectors short

# These are for the final step, which `Spelling.final_step` takes after training.
LAST_STEP = 0.8  # the largest share of the way to s_v that a word goes
_LAST_STEP_HALVED_AT = 100  # the w_v² at which that share is halved
AGREEMENT_COSINES = (0.3, 0.7)  # a word's agreement is 0 at the first, and 1 at the second
SPECTRAL_AGREEMENT_COSINES = (0.5, 0.9)  # likewise after a spectral start
_SPECTRAL_AGREEMENT_DIM = 128  # the most dimensions for which those cosines hold as they are
_BLOCK_WORDS = 1024  # words that are moved at a time, to keep temporary arrays small


class SharedNgrams(NamedTuple):
    """The character n-grams that two words or more have."""

    incidence: csr_array  # (n_words, n_ngrams), with 1 where the word has the n-gram
    codes: Longs  # (n_ngrams,) the 64-bit code of each n-gram, in rising order
    coverage: Doubles  # c_v (n_words,), the share of each word's n-grams that are among these


def shared_ngrams(words: Sequence[Key], kind: str) -> SharedNgrams:
    """Find the n-grams of a kind, such as "ends", that several of the words have."""
    # These two have an element for each n-gram of each word.
    word_ids, codes = ngrams([str(word) for word in words], kind)
    distinct_codes, ngram_ids, words_per_ngram = np.unique(
        codes, return_inverse=True, return_counts=True
    )
    is_shared = words_per_ngram > 1
    column_of_ngram = np.cumsum(is_shared) - 1  # numbers the shared n-grams from 0
    is_kept = is_shared[ngram_ids]
    # There are up to twenty entries for each word, so their indices are kept narrow.
    rows = word_ids[is_kept].astype(np.int32)
    columns = column_of_ngram[ngram_ids[is_kept]].astype(np.int32)
    ones = np.ones(len(rows), np.float32)
    incidence = csr_array((ones, (rows, columns)), shape=(len(words), is_shared.sum()))

    ngrams_per_word = np.bincount(word_ids, minlength=len(words))
    coverage = np.diff(incidence.indptr) / np.maximum(ngrams_per_word, 1)
    return SharedNgrams(incidence, distinct_codes[is_shared], coverage)


class Spelling:
    """The spelling penalty: the n-grams' vectors z, and the pull of each x_v towards s_v."""

    def __init__(
        self, shared: SharedNgrams, weights: Doubles, teaching_weights: Doubles, options: Options
    ) -> None:
        """`weights` (n_words,) are the w_v by which words are pulled.

        `teaching_weights` (n_words,) are the w_v by which words move the n-grams. They are higher
        for a word that an earlier model knew better than this text does.
        """
        self.codes = shared.codes
        self.vectors = Matrix.zeros(len(shared.codes), options.dim)  # z
        trust = shared.coverage**4  # c_v⁴
        ngrams_per_word = np.diff(shared.incidence.indptr)
        # s = mix @ z
        mix = csr_array(_diagonal(np.maximum(ngrams_per_word, 1) ** -0.5) @ shared.incidence)

        # In each sweep over the words, z takes one step down the penalty's gradient. With
        # W = diag(teaching weight · c_v⁴), z_g gains  step_g · (mixᵀ W (x − s) − RIDGE z)_g.
        # step_g is 1 over the sum of g's row in the Hessian, so a step cannot overshoot. `Pull`
        # takes the term in z as `retained`, and the term in x − s as `update`.
        weighted_mix = mix.T @ _diagonal(teaching_weights * trust)
        mix_row_sums = np.sqrt(ngrams_per_word)
        step_sizes = 1 / (weighted_mix @ mix_row_sums + RIDGE)
        self.pull = Pull(
            strengths=options.spelling * weights * trust,
            mix=mix,
            sources=self.vectors,
            retained=1 - RIDGE * step_sizes,
            update=csr_array(_diagonal(step_sizes) @ weighted_mix),
        )
        self._last_steps = _last_step_shares(weights, trust, options)
        self._steps_back = options.start == "spectral"
        self._agreement_cosines: tuple[float, float] | None = None  # None if all words agree
        if self._steps_back:
            # Cosines fall as the dimensions rise: those that are left to chance, as 1 / √dim.
            scale = min(math.sqrt(_SPECTRAL_AGREEMENT_DIM / options.dim), 1)
            low, high = SPECTRAL_AGREEMENT_COSINES
            self._agreement_cosines = scale * low, scale * high
        elif options.ngrams != "anywhere" and options.loss == "negative":
            self._agreement_cosines = AGREEMENT_COSINES

    def final_step(
        self, inputs: Floats, outputs: Floats, ngram_vectors: Floats, team: Team
    ) -> None:
        """Move each x_v in place towards s_v, above all a rare word's, which is the noisiest.

        `inputs` and `outputs` are the words' input vectors x and output vectors y (n_words, dim),
        and `ngram_vectors` is z (n_ngrams, dim).

        Words can be spelt alike and yet be used differently. The penalty does not act on y_v, so
        y_v shows how the word is used. For "starts" and "ends" under negative sampling, the step
        therefore also depends on the word's agreement, which rises from 0 to 1 with the cosine of
        y_v and s_v, each less its mean over all words.

        After a spectral start the penalty is stronger, and may have drawn a word to others that
        only look like it. There the agreement counts for every kind of n-gram, and the rest of the
        step goes towards y_v, which is first shifted so that the y have the mean of the x.
        """
        mix = self.pull.mix
        mean_s = mix.mean(axis=0) @ ngram_vectors
        mean_x = inputs.mean(axis=0)
        mean_y = outputs.mean(axis=0)

        def move_block(start: int) -> None:
            rows = slice(start, start + _BLOCK_WORDS)
            x = inputs[rows]
            s = mix[rows] @ ngram_vectors
            centred_y = outputs[rows] - mean_y
            agreement = np.ones((len(x), 1), np.float32)
            if self._agreement_cosines:
                cosines = np.einsum("ij,ij->i", unit(s - mean_s), unit(centred_y))
                agreement[:, 0] = np.interp(cosines, self._agreement_cosines, (0, 1))
            step = agreement * (s - x)
            if self._steps_back:
                step += (1 - agreement) * (centred_y + mean_x - x)
            x += self._last_steps[rows, None] * step

        list(team.map(move_block, range(0, len(inputs), _BLOCK_WORDS)))


def _last_step_shares(weights: Doubles, trust: Doubles, options: Options) -> Floats:
    """The share (n_words,) of the way to s_v that each word goes after training.

    It is 0.8 c_v⁴ · 100 / (100 + w_v²), or λ3 times that if λ3 is below 1. `weights` (n_words,) are
    the w_v, and `trust` (n_words,) are the c_v⁴.
    """
    if options.sparsity:  # the step would fill in the zeros
        return np.zeros(len(weights), np.float32)
    largest_share = LAST_STEP * min(options.spelling, 1)
    shares: Doubles = largest_share * trust / (1 + weights**2 / _LAST_STEP_HALVED_AT)
    shares[weights == 0] = 0  # a word that the text lacks stays where it is
    return shares.astype(np.float32)


def _diagonal(values: Doubles) -> csr_array:
    """The sparse float32 matrix (n, n) that has `values` (n,) on its diagonal."""
    return diags_array(values.astype(np.float32), format="csr")
