"""Give each use of a word its kind: by clustering, or as a person's labels say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from ...runtime import spool
from ...runtime.arrays import Doubles, Floats, Longs
from ...runtime.errors import RobustgramError, counted, some, warn
from ...runtime.parallel import Team
from ...text.tables import plain
from ..regression.sums import tally
from ..study.data import StudyData
from ..study.word_sets import WordSet, is_set
from .clustering import FITTED, centres_of, kmeans, nearest_centres, smoothed
from .embedding import embedded
from .labels import MOST_KINDS, Label, Labels, ids_of

USES_EACH = 5  # that a word needs for each kind


class Contexts:
    """A word's distinct contexts. They go by their IDs, so the files' order does not matter."""

    def __init__(self, study: StudyData, word: WordSet) -> None:
        self.study, self.word, self.every = study, word, study.places(word)
        self.ids, first, self.of = np.unique(
            ids_of(study.corpus, self.every), return_index=True, return_inverse=True
        )
        self.places = self.every[first]
        self.documents = study.corpus.documents.searchsorted(self.places, "right") - 1
        self.weights: Doubles = 1 / np.sqrt(tally(self.documents, None))[self.documents]

    @cached_property
    def vectors(self) -> Floats:
        """Smoothed, or zeros for a use with no context."""
        self.study.rows  # noqa: B018 (any model is trained on all threads)
        with Team(self.study.options.threads) as team, threadpool_limits(1):
            filled = (uses := embedded(self.study, self.places, self.word.rows, team)).any(axis=1)
            documents = self.documents[filled]
            if len(np.unique(documents)) < USES_EACH:
                documents = np.arange(len(documents))
            if len(documents):
                uses[filled] = smoothed(uses[filled], documents, team)
        return uses


@dataclass(frozen=True)
class Kinds:
    """A kind has one part, or several if a person has merged them."""

    contexts: Contexts
    parts: Longs  # of each context, or −1 if it has no words to go by
    part_names: Sequence[str]
    # For each line of the labels that these kinds follow: its part, and its contexts.
    of_lines: Mapping[int, tuple[int, Longs]] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.part_names))

    @cached_property
    def of_contexts(self) -> Longs:
        return np.array([*map(self.names.index, self.part_names), -1])[self.parts]

    @property
    def of_uses(self) -> Longs:
        return self.of_contexts[self.contexts.of]

    @cached_property
    def typicality(self) -> Doubles:
        """Each context's cosine with the centre of its part."""
        own = self.contexts
        centres = centres_of(own.vectors, own.weights, self.parts, len(self.part_names))
        return np.array(np.einsum("ij,ij->i", own.vectors, centres[self.parts]), float)


def clustered(contexts: Contexts, size: int) -> Kinds:
    """Up to so many kinds, numbered from the commonest."""
    name = contexts.word.name
    if len(filled := contexts.places) >= USES_EACH * size:  # or no model need be trained
        filled = np.flatnonzero(contexts.vectors.any(axis=1))
    if len(filled) < USES_EACH * size:
        fewer = len(filled) // USES_EACH
        raise RobustgramError(
            f"{name!r} has {counted(len(filled), 'use')} with different contexts, and {size} kinds "
            f"need {USES_EACH * size}. Add text{f', or give --kinds {fewer}' if fewer > 1 else ''}."
        )
    fitted, parts = filled[:FITTED], np.full(len(contexts.ids), -1)
    with threadpool_limits(1):
        centres = kmeans(contexts.vectors[fitted], contexts.weights[fitted], size)
        parts[filled] = nearest_centres(contexts.vectors, centres)[filled]
    sizes = np.bincount(parts[contexts.of] + 1)[1:]
    ranks = np.append(np.argsort(-sizes, kind="stable").argsort(), -1)
    return Kinds(contexts, ranks[parts], [str(at + 1) for at in range(np.count_nonzero(sizes))])


def _quoted(contexts: Contexts, passage: str) -> Longs:
    """The contexts of the uses that stand in this passage."""
    corpus = contexts.study.corpus
    words = [corpus.vocabulary.exact(token) for token in corpus.word_rules.tokenize(passage)]
    found = [np.zeros(0, np.int64)]
    for at in (at for at, word in enumerate(words) if word in contexts.word.rows.tolist()):
        uses = np.arange(len(contexts.every))
        for offset, word in enumerate(words, -at):
            uses = uses[spool.scattered(corpus.ids, contexts.every[uses] + offset) == word]
        found.append(contexts.of[uses])
    return np.concatenate(found)


def _listed(contexts: Contexts, row: Label) -> Longs:
    ids = np.array(row.ids, contexts.ids.dtype)
    at = contexts.ids.searchsorted(ids).clip(max=len(contexts.ids) - 1)
    found: Longs = at[contexts.ids[at] == ids]
    return found


def rows_for(labels: Labels, study: StudyData, word: WordSet) -> list[Label]:
    fold = study.corpus.word_rules.normalise
    words = {
        cell: not cell or fold(cell) == fold(str(word.name))
        for cell in {r.word for r in labels.rows}
    }
    return [row for row in labels.rows if words[row.word]]


def _found(contexts: Contexts, labels: Labels) -> list[tuple[Label, Longs]]:
    """The rows of a word, each with its contexts. It is an error if they do not fit the texts."""
    study, name = contexts.study, contexts.word.name
    if not (rows := rows_for(labels, study, contexts.word)):
        others = some(sorted({row.word for row in labels.rows}))
        raise RobustgramError(
            f"{labels.name} has no kinds of {name!r}, only of {others}. Leave out --labels."
        )
    found = [(r, _listed(contexts, r) if r.ids else _quoted(contexts, r.passage)) for r in rows]
    cure, texts = "Give the texts that it was made from, with the same flags", study.corpus.name
    if not any(len(own) for _, own in found):
        raise RobustgramError(f"No use of {name!r} in {labels.name} is in {texts}. {cure}.")
    if not study.options.where:
        for cell, line in {row.word: row.line for row in labels.rows[::-1]}.items():
            if cell and not is_set(cell) and study.corpus.vocabulary.find_text(cell) is None:
                warn(
                    f"{labels.name}, line {line:,}: {texts} has no word {cell!r}, so its rows are "
                    "not used. Correct the word."
                )
        for row in (row for row, own in found if not (len(own) or row.whole)):
            what = f"the ID {row.ids[0]}" if row.ids else f"the passage {row.passage[:60]!r}"
            raise labels.error(row, f"no use of {name!r} has {what}. Correct or remove the row.")
        if lost := sum(len(row.ids) - len(own) for row, own in found if row.whole):
            warn(f"{texts} lacks {counted(lost, 'use')} of {name!r} in {labels.name}. {cure}.")
    return found


def labelled(contexts: Contexts, labels: Labels) -> Kinds:
    """The uses that the labels have keep their kinds. Any other joins the nearest part."""
    parts, lines = np.full(len(contexts.ids), -1), np.zeros(len(contexts.ids), np.int64)
    names: list[str] = []
    spelt: dict[str, str] = {}
    of_lines = {}
    for row, own in sorted(_found(contexts, labels), key=lambda entry: not entry[0].whole):
        name = spelt.setdefault(plain(row.kind), row.kind)
        names += [name] if row.whole or name not in names else []
        part = len(names) - 1 if row.whole else names.index(name)
        rivals = own[(parts[own] >= 0) & (row.whole | (lines[own] > 0))]
        for other in (at for at in rivals.tolist() if names[parts[at]] != name):
            also = f"line {lines[other]:,}" if lines[other] else "an earlier row"
            raise labels.error(
                row,
                f"{also} gives the same use, or one in the same words, the kind "
                f"{names[parts[other]]!r}. Give both one kind.",
            )
        parts[own], lines[own] = part, 0 if row.whole else row.line
        of_lines[row.line] = part, own
        if len(names) > MOST_KINDS:
            raise labels.error(row, f"there are over {MOST_KINDS} kinds. Merge some.")
    if (free := parts < 0).any():
        with threadpool_limits(1):
            centres = centres_of(vectors := contexts.vectors, contexts.weights, parts, len(names))
            free &= vectors.any(axis=1)
            parts[free] = nearest_centres(vectors[free], centres)
        contexts.study.progress.say(
            f"{labels.name} lacks {counted(int(free[contexts.of].sum()), 'use')} of "
            f"{contexts.word.name!r}. Each gets the kind that it is most like."
        )
    return Kinds(contexts, parts, names, of_lines)
