"""Choose what the user left open for a log of events. See docs/reference/sequences.md.

A log is a corpus of sequences other than text, such as each customer's purchases. Its tokens are
called events, and its words are called items. To rank the vectors is to train them further, as
`ranking` does, so that an item's nearest neighbours are the items most likely to occur with it.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import regex

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..corpus.folds import divisible, sample
from ..options import AUTOMATIC, Options
from ..runtime.arrays import Longs
from .automatic import round_within

MOST_ITEMS = 100_000  # beyond this, the rarest items are left out, and the vectors are not ranked
_MOST_RANKED_EVENTS = 2**24  # the vectors of a longer log are not ranked

# A digit or a space, which marks a key as a code and not a word, as in "85123A" or "red mug".
_CODE_MARK = regex.compile(r"[\d\s]")
_KEYS_CHECKED = 20_000  # the most frequent keys, which say whether a corpus is a log

_CANDIDATE_WINDOWS = (item_cooccurrence.NARROW, 10, 20, 40)
_TRIAL_EVENTS = 1_000_000  # the most on which windows are tried
_TRIAL_FOLDS = 5  # one of so many documents is held out
# A step is an item and the next one. With fewer held out, one window cannot be told from another.
_FEWEST_STEPS = 500
_RECALL_AT = 10  # a window is judged by how often the next item is among the first so many
_CLEAR_GAIN = 1.02  # a wider window must raise that recall by more than this factor


def is_log(corpus: Corpus) -> bool:
    """Whether the tokens are integers, a table's items, or mostly codes with a digit or a space."""
    if not corpus.has_spelling:
        return True
    is_code = [bool(_CODE_MARK.search(str(key))) for key in corpus.keys[:_KEYS_CHECKED]]
    weights = corpus.counts[:_KEYS_CHECKED] + 1e-9  # `np.average` refuses weights that are all 0
    return bool(np.average(is_code, weights=weights) > 0.5)


def choose_min_count(corpus: Corpus, upper_limit: int) -> int:
    """The --min-count for a log. It is 1 if possible, since an item left out can never be found.

    If there are more than MOST_ITEMS, it is the count that drops the rest, or `upper_limit` if that
    is lower.
    """
    if len(corpus.keys) <= MOST_ITEMS:
        return 1
    count_of_first_dropped = int(corpus.counts[MOST_ITEMS])
    return min(count_of_first_dropped + 1, upper_limit)


def suggest_options(corpus: Corpus, options: Options) -> dict[str, Any]:
    """Values for --dim, --window, --epochs and --ranking, from the log's size and its order."""
    n_events = len(corpus.ids)
    n_items = len(corpus.keys)
    window = _choose_window(corpus, options) if options.window == AUTOMATIC else options.window
    if n_items <= MOST_ITEMS and n_events <= _MOST_RANKED_EVENTS and not options.sparsity:
        ranking_passes = round_within(200_000 / n_items, low=5, high=20)
        fewest_epochs = 3
    else:
        ranking_passes = 0
        fewest_epochs = 5
    return {
        "dim": 100 if n_items < 1000 else 256,
        "window": window,
        "epochs": round_within(5e6 / (n_events * window), low=fewest_epochs, high=30),
        "ranking": ranking_passes,
    }


def _choose_window(corpus: Corpus, options: Options) -> int:
    """Try wider and wider windows, until one is not clearly better than the one before.

    A window is judged without training any vectors. Its co-occurrence counts in most of the log
    are used to guess each item's successor in the rest, which is held out.
    """
    if len(corpus.ids) > _TRIAL_EVENTS:
        corpus = sample(corpus, _TRIAL_EVENTS)
    corpus = divisible(corpus)  # cut into passages, if it has too few documents to hold some out
    n_documents = corpus.n_documents
    is_held_out = np.random.default_rng(0).permutation(n_documents) % _TRIAL_FOLDS == 0
    training = corpus.of_documents(~is_held_out)
    steps = _steps_between_items(corpus.of_documents(is_held_out))

    best_window = _CANDIDATE_WINDOWS[0]
    if len(steps) < _FEWEST_STEPS:
        return best_window
    best_recall = 0.0
    longest_line = np.diff(corpus.lines).max()
    for window in _CANDIDATE_WINDOWS:
        counts = item_cooccurrence.count(training, replace(options, window=window))
        recall = float(np.mean(item_cooccurrence.ranks(counts, steps) <= _RECALL_AT))
        if recall <= _CLEAR_GAIN * best_recall:
            break
        best_window = window
        best_recall = recall
        if window >= longest_line:
            break
    return best_window


def _steps_between_items(log: Corpus) -> Longs:
    """The ids (n_steps, 2) of each item and the next on its line, unless the two are the same."""
    steps = np.stack([log.ids[:-1], log.ids[1:]], axis=1).astype(np.int64)
    last_offsets_of_lines = log.lines[1:-1] - 1  # a step from these would cross to the next line
    steps = np.delete(steps, last_offsets_of_lines, axis=0)
    is_move = steps[:, 0] != steps[:, 1]
    moves: Longs = steps[is_move]
    return moves
