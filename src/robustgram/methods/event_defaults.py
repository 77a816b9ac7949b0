"""Choose what the user left open for a log of events. docs/sequences.md gives the evidence."""

from dataclasses import replace
from typing import Any

import numpy as np
import regex

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..corpus.folds import divisible, sample
from ..options import AUTOMATIC, Options

MOST_ITEMS = 100_000  # beyond which the rarest are left out, and the vectors are not ranked
_MOST_EVENTS = 2**24  # in a log whose vectors are ranked
_CODE = regex.compile(r"[\d\s]")
_LOOKED_AT = 20_000  # the most frequent keys, which say whether a corpus is a log
_WINDOWS = item_cooccurrence.NARROW, 10, 20, 40
_TRIED_ON = 1_000_000  # events
_FEWEST_STEPS = 500  # with fewer held out, one window cannot be told from another


def is_log(corpus: Corpus) -> bool:
    """Whether the tokens are integers, a table's items, or mostly codes with a digit or a space."""
    coded = [bool(_CODE.search(str(key))) for key in corpus.keys[:_LOOKED_AT]]
    return not corpus.spelt or np.average(coded, weights=corpus.counts[:_LOOKED_AT] + 1e-9) > 0.5


def least_count(corpus: Corpus, most: int) -> int:
    """Keep every item, since one that is left out can never be found, unless they are very many."""
    return min(int(corpus.counts[MOST_ITEMS]) + 1, most) if len(corpus.keys) > MOST_ITEMS else 1


def _window(corpus: Corpus, options: Options) -> int:
    """Widen the window while its counts foresee clearly more of the held-out next items."""
    corpus = divisible(sample(corpus, _TRIED_ON) if len(corpus.ids) > _TRIED_ON else corpus)
    held = np.random.default_rng(0).permutation(len(corpus.documents) - 1) % 5 == 0
    training, test = corpus.of_documents(~held), corpus.of_documents(held)
    steps = np.stack([test.ids[:-1], test.ids[1:]], axis=1).astype(np.int64)
    steps = np.delete(steps, test.lines[1:-1] - 1, axis=0)
    steps = steps[steps[:, 0] != steps[:, 1]]
    chosen, best, longest = _WINDOWS[0], 0.0, np.diff(corpus.lines).max()
    for window in _WINDOWS if len(steps) >= _FEWEST_STEPS else ():
        counts = item_cooccurrence.count(training, replace(options, window=window))
        if (recall := np.mean(item_cooccurrence.ranks(counts, steps) <= 10)) <= 1.02 * best:
            break
        chosen, best = window, float(recall)
        if window >= longest:
            break
    return chosen


def choices(corpus: Corpus, options: Options) -> dict[str, Any]:
    """Values for the options of Robust Gram that depend on the log's shape."""
    events, items = len(corpus.ids), len(corpus.keys)
    rankable = items <= MOST_ITEMS and events <= _MOST_EVENTS and not options.sparsity
    window = _window(corpus, options) if options.window == AUTOMATIC else options.window
    return {
        "dim": 100 if items < 1000 else 256,
        "window": window,
        "epochs": min(max(round(5e6 / (events * window)), 3 if rankable else 5), 30),
        "ranking": min(max(round(200_000 / items), 5), 20) if rankable else 0,
    }
