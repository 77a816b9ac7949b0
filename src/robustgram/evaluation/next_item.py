"""How well a model foresees the next item of a sequence, beside two plain rules."""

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

_CELLS = 1 << 23  # cosines held at a time


@dataclass(frozen=True)
class NextItem(Tabular):
    """Every step is scored, and one with an item that the model lacks is a miss."""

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


def _ranks(scores: Floats | Doubles, current: Longs, following: Longs) -> Doubles:
    """The following items' ranks from 1, among all but the current. Ties share their mean."""
    own, wanted, ordered = scores[current], scores[following], np.sort(scores)
    lower, upper = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
    ranks: Doubles = len(scores) - (lower + upper - 1) / 2 - (own > wanted) - (own == wanted) / 2
    return ranks


def _nearness_ranks(vectors: Floats, steps: Longs) -> Doubles:
    """Each next item's rank by cosine with the current one, by which `steps` are sorted."""
    units, (items, starts) = unit(vectors), np.unique(steps[:, 0], return_index=True)
    groups, size, ranks = np.split(steps, starts[1:]), 1 + _CELLS // len(units), []
    for at in range(0, len(items), size):
        for cosines, group in zip(
            units[items[at : at + size]] @ units.T, groups[at:], strict=False
        ):
            ranks.append(_ranks(cosines, *group.T))
    return np.concatenate(ranks)


def known_steps(vocabulary: Vocabulary, text: Corpus) -> tuple[Longs, int]:
    """The two rows of each step between known items, and the number of all steps.

    The text has every token, so that no step jumps an unknown item.
    """
    moves = np.append(text.ids[:-1] != text.ids[1:], False)[: len(text.ids)]
    moves[text.lines[1:] - 1] = False
    starts, rows = np.flatnonzero(moves), vocabulary.find_texts(text.keys)
    steps = rows[np.stack([text.ids[starts], text.ids[starts + 1]], axis=1)]
    steps = steps[(steps >= 0).all(axis=1) & (steps[:, 0] != steps[:, 1])]
    return steps[np.argsort(steps[:, 0])], len(starts)


def mrr_of_all_steps(model: Model, text: Corpus) -> float:
    """The MRR with unknown items as misses, by which vocabularies of any size can be compared."""
    steps, total = known_steps(vocabulary_of(model), text)
    return float((1 / _nearness_ranks(model.vectors, steps)).sum() / total) if len(steps) else 0.0


def require_steps(vocabulary: Vocabulary, text: Corpus) -> tuple[Longs, int]:
    """Like `known_steps`, but it is an error if there are none."""
    steps, total = known_steps(vocabulary, text)
    if not len(steps):
        raise RobustgramError(
            f"There is nothing to predict in {text.name}: of its {counted(total, 'step')} "
            "between items, none has both in the vocabulary. Give sequences of the model's "
            "items: one on each line, or a table with --column and --group-by."
        )
    return steps, total


def _measure(model: Model, text: Corpus, k: int) -> NextItem:
    (steps, total), counts = require_steps(vocabulary_of(model), text), vocabulary_of(model).counts

    def scores(ranks: Doubles) -> tuple[float, float]:
        return float((ranks <= k).sum() / total), float((1 / ranks).sum() / total)

    # Vector files have no counts, but list the frequent words first.
    popularity = counts if counts.any() else -np.arange(len(counts))
    own = scores(_nearness_ranks(model.vectors, steps))
    popular = scores(_ranks(popularity.astype(float), *steps.T))
    together: tuple[float | None, float | None] = None, None
    if (beside := item_cooccurrence.stored(contents_of(model).tensors)) is not None:
        beside.resize((len(model), len(model)))  # for the words of add_vectors
        together = scores(item_cooccurrence.ranks(beside, steps))
    return NextItem(k, *own, *popular, len(steps), total, *together)


def _advise(found: NextItem, name: str) -> None:
    if 2 * found.covered < found.total:
        warn(
            f"{name}: the vocabulary covers only {found.covered:,} of "
            f"{counted(found.total, 'step')}, and the rest count as misses. Train on more of the "
            "log, or with a lower --min-count."
        )
    rivals = {"popularity": found.popular_recall, "co-occurrence counts": found.cooccurrence_recall}
    recall, rival = max((recall or 0.0, rival) for rival, recall in rivals.items())
    if recall > found.recall:
        warn(
            f"{name}: the vectors lose to plain {rival}, with a Recall@{found.k} of "
            f"{found.recall:.1%} against {recall:.1%}. For next items alone, use those instead."
        )


@listing_options(NEXT_ITEM_OPTIONS, inherited=True)
def next_item(
    model: Model, sequences: Source, *, k: int = 10, **reading: Unpack[NextItemOptions]
) -> NextItem:
    """Recall@k and MRR of each step's next item, by its cosine with the current one.

    An unknown item is a miss. There is a warning if popularity or co-occurrence counts do better.
    `sequences` is given as a corpus is. A table is read with the model's own `column`, `group_by`
    and `order_by`, unless they are given here, as `encoding` may be.

    >>> import robustgram
    >>> model = robustgram.train([[1, 2, 3], [7, 8, 9]] * 100, dim=8, sample=0)
    >>> robustgram.next_item(model, [[1, 3], [9, 7]], k=2).recall
    1.0
    """
    k = whole_number(k, "--k")
    if unknown := set(reading) - set(NEXT_ITEM_OPTIONS):
        raise UsageError(f"next_item takes {', '.join(NEXT_ITEM_OPTIONS)}, not {min(unknown)}.")
    given = {name: value for name, value in reading.items() if value is not None}
    text = all_tokens(vocabulary_of(model), sequences, reading_options(model, **given))
    _advise(found := _measure(model, text, k), text.name)
    return found
