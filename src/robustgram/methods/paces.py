"""Give each word a learning rate of its own, as a multiple of --lr that is called its pace.

After a spectral start, what is left for training is to correct details. The noise of its random
steps then matters more than how far they can go, and it is what makes two seeds disagree. The best
rate for n noisy steps is in proportion to 1 / √n, so a frequent word takes shorter steps.

A pace scales all of a word's steps, those of its penalties too, so the optimum stays where it is.
"""

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.word_choice import keep_chances
from ..options import Options
from ..runtime.arrays import Floats

_PLAIN_STEPS = 90  # a word that is the centre of so many windows in the whole run has a pace of 1
_FASTEST_PACE = 2.0


def has_paces(options: Options) -> bool:
    return options.method == "rg" and options.start == "spectral"


def paces(corpus: Corpus, options: Options) -> Floats | None:
    """Each word's pace (n_words,), or None if the run has no paces."""
    if not has_paces(options):
        return None
    counts = np.maximum(corpus.counts, 1)
    n_steps = options.epochs * counts * keep_chances(counts, options.sample)
    multiples = np.minimum(np.sqrt(_PLAIN_STEPS / n_steps), _FASTEST_PACE)
    single_precision: Floats = multiples.astype(np.float32)
    return single_precision
