"""How well a model foresees the next item of a sequence, beside two plain rules.

A step is a move from one item to a different one on the same line. The plain rules rank the next
item by its popularity, and by how often it co-occurred with the current one.

There are two measures. Recall@k is the share of steps whose next item is ranked among the first k.
The mean reciprocal rank (MRR) is the mean of 1 / the next item's rank.
"""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..corpus.vocabulary import Vocabulary
from ..model.model import Model, contents_of, reading_options
from ..model.new_text import all_tokens
from ..model.vectors import vocabulary_of
from ..options import NEXT_ITEM_OPTIONS, listing_options, whole_number
from ..options.keywords import NextItemOptions
from ..runtime.arrays import Doubles, Floats, Longs, unit
from ..runtime.errors import RobustgramError, UsageError, counted, warn
from ..runtime.tables import Tabular

_COSINES_PER_BATCH = 1 << 23  # held in memory at a time


@dataclass(frozen=True)
class NextItem(Tabular):
    """How well next items were predicted. A step with an item that the model lacks is a miss."""

    k: int
    recall: float  # the share of steps whose next item is among the k nearest to the current one
    mrr: float  # the mean of 1 / its rank
    popular_recall: float  # likewise, with items ranked by their counts in training
    popular_mrr: float
    covered: int  # steps whose two items are in the vocabulary
    total: int  # steps from one item to another. A repeat is no step.
    # With items ranked by how often they were near the current one, if the model kept those counts.
    cooccurrence_recall: float | None = None
    cooccurrence_mrr: float | None = None


@listing_options(NEXT_ITEM_OPTIONS, inherited=True)
def next_item(
    model: Model, sequences: Source, *, k: int = 10, **reading: Unpack[NextItemOptions]
) -> NextItem:
    """Test how well a model predicts the next item at each step of some sequences.

    All items are ranked by their cosine with the current item. Recall@k is the share of steps at
    which the true next item is among the first `k`, and the MRR is the mean of 1 / its rank. A step
    with an item that the model lacks is a miss. There is a warning if the items' popularity or
    their co-occurrence counts predict better than the vectors do.

    `sequences` may have any form that a corpus may have. A table is read with the `column`,
    `group_by` and `order_by` that the model was trained with, unless you give others here. You may
    also give an `encoding`.

    >>> import robustgram
    >>> model = robustgram.train([[1, 2, 3], [7, 8, 9]] * 100, dim=8, sample=0)
    >>> robustgram.next_item(model, [[1, 3], [9, 7]], k=2).recall
    1.0
    """
    k = whole_number(k, "--k")
    unknown_options = set(reading) - set(NEXT_ITEM_OPTIONS)
    if unknown_options:
        raise UsageError(
            f"next_item takes {', '.join(NEXT_ITEM_OPTIONS)}, not {min(unknown_options)}."
        )
    overrides = {name: value for name, value in reading.items() if value is not None}
    text = all_tokens(vocabulary_of(model), sequences, reading_options(model, **overrides))
    result = _measure(model, text, k)
    _warn_if_weak(result, text.name)
    return result


def mrr_of_all_steps(model: Model, text: Corpus) -> float:
    """The MRR with unknown items as misses, by which vocabularies of any size can be compared."""
    steps, n_all_steps = _known_steps(vocabulary_of(model), text)
    if not len(steps):
        return 0.0
    return _mean_reciprocal_rank(_ranks_by_cosine(model.vectors, steps), n_all_steps)


def require_steps(vocabulary: Vocabulary, text: Corpus) -> tuple[Longs, int]:
    """Like `_known_steps`, but it is an error if no step is between two known items."""
    steps, n_all_steps = _known_steps(vocabulary, text)
    if not len(steps):
        raise RobustgramError(
            f"There is nothing to predict in {text.name}: of its {counted(n_all_steps, 'step')} "
            "from one item to the next, none has both items in the vocabulary. Give sequences of "
            "the model's items, either as a file with one sequence on each line, or as a table "
            "with --column and --group-by."
        )
    return steps, n_all_steps


def _known_steps(vocabulary: Vocabulary, text: Corpus) -> tuple[Longs, int]:
    """The steps (n_steps, 2) between known items, and the number of all steps, known or not.

    A step holds the ids in `vocabulary` of the current item and the next, and the steps are sorted
    by the current item. `text` must have every token, so that no step jumps over an unknown item.
    """
    starts_step = np.zeros(len(text.ids), bool)
    starts_step[:-1] = text.ids[:-1] != text.ids[1:]
    starts_step[text.lines[1:] - 1] = False  # the last token of each line
    token_offsets = np.flatnonzero(starts_step)

    ids_in_vocabulary = vocabulary.find_texts(text.keys)  # −1 for an unknown item
    ids_in_text = np.stack([text.ids[token_offsets], text.ids[token_offsets + 1]], axis=1)
    steps = ids_in_vocabulary[ids_in_text]
    both_known = (steps >= 0).all(axis=1)
    are_different = steps[:, 0] != steps[:, 1]  # two keys of the text may stand for one item
    steps = steps[both_known & are_different]
    return steps[np.argsort(steps[:, 0])], len(token_offsets)


def _measure(model: Model, text: Corpus, k: int) -> NextItem:
    """Score the model's cosines and the two plain rules on the same steps."""
    steps, n_all_steps = require_steps(vocabulary_of(model), text)
    cosine_ranks = _ranks_by_cosine(model.vectors, steps)
    popularity_ranks = _ranks_by_score(_popularity(vocabulary_of(model)), steps)
    cooccurrence_recall = None
    cooccurrence_mrr = None
    cooccurrence = item_cooccurrence.stored(contents_of(model).tensors)
    if cooccurrence is not None:
        # Items that were added after training get rows and columns of zeros.
        cooccurrence.resize((len(model), len(model)))
        cooccurrence_ranks = item_cooccurrence.ranks(cooccurrence, steps)
        cooccurrence_recall = _recall(cooccurrence_ranks, k, n_all_steps)
        cooccurrence_mrr = _mean_reciprocal_rank(cooccurrence_ranks, n_all_steps)
    return NextItem(
        k=k,
        recall=_recall(cosine_ranks, k, n_all_steps),
        mrr=_mean_reciprocal_rank(cosine_ranks, n_all_steps),
        popular_recall=_recall(popularity_ranks, k, n_all_steps),
        popular_mrr=_mean_reciprocal_rank(popularity_ranks, n_all_steps),
        covered=len(steps),
        total=n_all_steps,
        cooccurrence_recall=cooccurrence_recall,
        cooccurrence_mrr=cooccurrence_mrr,
    )


def _recall(ranks: Doubles, k: int, n_all_steps: int) -> float:
    """Recall@k from the known steps' `ranks` (n_steps,). The other steps are misses."""
    return float((ranks <= k).sum() / n_all_steps)


def _mean_reciprocal_rank(ranks: Doubles, n_all_steps: int) -> float:
    """The MRR from the known steps' `ranks` (n_steps,). The other steps count as 0."""
    return float((1 / ranks).sum() / n_all_steps)


def _popularity(vocabulary: Vocabulary) -> Doubles:
    """A score (n_items,) that is higher for items that were more frequent in training."""
    if vocabulary.counts.any():
        return vocabulary.counts.astype(float)
    # Vector files have no counts, but list the frequent words first.
    return -np.arange(len(vocabulary.counts), dtype=float)


def _ranks_by_cosine(vectors: Floats, steps: Longs) -> Doubles:
    """The rank (n_steps,) of each next item by its cosine with the current one.

    `vectors` is (n_items, dim). `steps` (n_steps, 2) must be sorted by the current item, so that
    each item's cosines are computed once.
    """
    unit_vectors = unit(vectors)
    current_items, first_steps = np.unique(steps[:, 0], return_index=True)
    steps_by_item = np.split(steps, first_steps[1:])
    batch_size = 1 + _COSINES_PER_BATCH // len(unit_vectors)
    ranks = []
    for start in range(0, len(current_items), batch_size):
        batch = slice(start, start + batch_size)
        cosines = unit_vectors[current_items[batch]] @ unit_vectors.T
        for item_cosines, item_steps in zip(cosines, steps_by_item[batch], strict=True):
            ranks.append(_ranks_by_score(item_cosines, item_steps))
    return np.concatenate(ranks)


def _ranks_by_score(scores: Floats | Doubles, steps: Longs) -> Doubles:
    """The rank (n_steps,) of each next item by `scores` (n_items,), from 1 for the highest.

    The current item of each of `steps` (n_steps, 2) takes no rank. Ties share their mean rank.
    """
    current_scores = scores[steps[:, 0]]
    next_scores = scores[steps[:, 1]]
    sorted_scores = np.sort(scores)
    n_lower = np.searchsorted(sorted_scores, next_scores, "left")
    n_lower_or_tied = np.searchsorted(sorted_scores, next_scores, "right")
    # Among all n items, a tie has the ranks from n − n_lower_or_tied + 1 to n − n_lower.
    ranks: Doubles = len(scores) - (n_lower + n_lower_or_tied - 1) / 2
    # Take the current item out. It stood either ahead of the next item, or in the same tie.
    ranks[current_scores > next_scores] -= 1
    ranks[current_scores == next_scores] -= 0.5
    return ranks


def _warn_if_weak(result: NextItem, text_name: str) -> None:
    """Warn if most steps have an unknown item, or if a plain rule does better than the vectors."""
    if 2 * result.covered < result.total:
        warn(
            f"{text_name}: the vocabulary covers only {result.covered:,} of "
            f"{counted(result.total, 'step')}, and the rest count as misses. Train on more of the "
            "log, or with a lower --min-count."
        )
    best_rule = "popularity"
    best_recall = result.popular_recall
    if result.cooccurrence_recall is not None and result.cooccurrence_recall > best_recall:
        best_rule = "co-occurrence counts"
        best_recall = result.cooccurrence_recall
    if best_recall > result.recall:
        warn(
            f"{text_name}: the vectors lose to plain {best_rule}, with a Recall@{result.k} of "
            f"{result.recall:.1%} against {best_recall:.1%}. If you only need to predict the next "
            f"item, rank the items by their {best_rule} instead."
        )
