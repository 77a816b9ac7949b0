"""Sort a word's uses as a person's labels say.

A context is the words around a use, and uses with the same words share one. A label is one row of
the person's table. It gives a sense either to a whole cluster of contexts, which it lists by their
IDs, or to a single use. A use that no label covers joins the nearest cluster.
"""

from typing import NamedTuple

import numpy as np

from ...runtime import spool
from ...runtime.arrays import Key, Longs
from ...runtime.blas import one_blas_thread
from ...runtime.errors import RobustgramError, counted, list_some, warn
from ...text.tables import plain
from ..queries.phrases import search_if_present
from ..queries.word_sets import is_set
from ..statistics.kmeans import cluster_centres, nearest_centres
from ..study.data import StudyData
from .contexts import Contexts
from .labels import MOST_SENSES, Label, Labels, row_error
from .sorting import UNSORTED, SortedUses

_SAME_TEXTS = "Give the texts from which the file of labels was made, with the same flags."


class _MatchedLabel(NamedTuple):
    label: Label
    contexts: Longs  # the indices of the contexts that the label gives a sense to


def labels_of_word(labels: Labels, study: StudyData, word: Key) -> list[Label]:
    """The rows that name this word, and those that name none."""
    normalise = study.corpus.word_rules.normalise
    spellings = {label.word for label in labels.rows}
    matching = {spelling for spelling in spellings if normalise(spelling) == normalise(str(word))}
    return [label for label in labels.rows if not label.word or label.word in matching]


def sort_by_labels(contexts: Contexts, labels: Labels) -> SortedUses:
    """Give each context its cluster, as the labels say.

    The rows of clusters are applied first, so that the rows of single uses can correct them.
    """
    matched = _match_labels(contexts, labels)
    assignment = _Assignment(len(contexts), labels.file_name)
    for label, its_contexts in sorted(matched, key=lambda match: not match.label.is_cluster):
        assignment.apply(label, its_contexts)
    clusters = assignment.clusters

    is_unlabelled = clusters == UNSORTED
    if is_unlabelled.any():
        _check_senses_have_examples(matched, labels.file_name)
        with one_blas_thread():
            vectors = contexts.vectors
            centres = cluster_centres(vectors, contexts.weights, clusters, len(assignment.names))
            is_unlabelled &= vectors.any(axis=1)
            clusters[is_unlabelled] = nearest_centres(vectors[is_unlabelled], centres)
        n_uses = int(is_unlabelled[contexts.context_of_use].sum())
        contexts.study.progress.say(
            f"{labels.file_name} lacks {counted(n_uses, 'use')} of {contexts.query.name!r}. Each "
            "such use is put in the sense cluster that it is most like."
        )
    return SortedUses(contexts, clusters, assignment.names, assignment.cluster_of_line)


def _check_senses_have_examples(matched: list[_MatchedLabel], file_name: str) -> None:
    """Refuse to sort uses if --where has left out every example of a sense.

    No use could then get that sense, so the other senses would seem to have all the uses.
    """
    known_senses = {
        plain(label.sense) for label, contexts in matched if len(contexts) or label.is_cluster
    }
    for label, _ in matched:
        if plain(label.sense) not in known_senses:
            raise RobustgramError(
                f"--where leaves out every example of {label.sense!r} in {file_name}, so no use "
                f"could get that sense. First run senses on all the texts, with --labels "
                f"{file_name} --save-labels all.csv. Then give all.csv as --labels."
            )


class _Assignment:
    """The clusters of the contexts, as one row of labels after another is applied."""

    def __init__(self, n_contexts: int, file_name: str) -> None:
        self.clusters = np.full(n_contexts, UNSORTED)
        self.names: list[str] = []  # of the clusters
        self.cluster_of_line: dict[int, int] = {}
        self._file_name = file_name
        self._spellings: dict[str, str] = {}  # "Power" and "power" are one sense, spelt as at first
        # For each context, the line of the single use that gave it its sense, or 0 if none did.
        self._single_lines = np.zeros(n_contexts, np.int64)

    def apply(self, label: Label, contexts: Longs) -> None:
        """Put the `contexts` of one row into a cluster.

        The row of a cluster always starts a new one. A single use joins the first cluster that has
        its sense, or starts one if there is none.
        """
        name = self._spellings.setdefault(plain(label.sense), label.sense)
        if label.is_cluster or name not in self.names:
            self.names.append(name)
            cluster = len(self.names) - 1
        else:
            cluster = self.names.index(name)

        self._refuse_contradiction(label, name, contexts)
        self.clusters[contexts] = cluster
        self._single_lines[contexts] = 0 if label.is_cluster else label.line
        self.cluster_of_line[label.line] = cluster
        if len(self.names) > MOST_SENSES:
            problem = (
                f"the file names over {MOST_SENSES} sense clusters, which is the limit. Merge some "
                "by giving them the same name in the column kind."
            )
            raise row_error(self._file_name, label, problem)

    def _refuse_contradiction(self, label: Label, name: str, contexts: Longs) -> None:
        """A single use may overrule a cluster, but two rows of the same sort must agree."""
        if label.is_cluster:
            is_settled = self.clusters[contexts] != UNSORTED
        else:
            is_settled = self._single_lines[contexts] > 0
        for context in contexts[is_settled].tolist():
            earlier_name = self.names[self.clusters[context]]
            if earlier_name == name:
                continue
            earlier_line = self._single_lines[context]
            earlier_row = f"line {earlier_line:,}" if earlier_line else "an earlier row"
            raise row_error(
                self._file_name,
                label,
                f"{earlier_row} puts the same use, or one in the same words, in the sense cluster "
                f"{earlier_name!r}. Give both rows the same name in the column kind.",
            )


def _match_labels(contexts: Contexts, labels: Labels) -> list[_MatchedLabel]:
    """The word's rows, each with its contexts. It is an error if they do not fit the texts."""
    study = contexts.study
    word = contexts.query.name
    its_labels = labels_of_word(labels, study, word)
    if not its_labels:
        others = list_some(sorted({label.word for label in labels.rows}))
        raise RobustgramError(
            f"{labels.file_name} has no sense clusters of {word!r}, only of {others}. Leave out "
            "--labels, or give the file that was saved for this word."
        )

    matched = []
    for label in its_labels:
        if label.ids:
            matched.append(_MatchedLabel(label, _contexts_with_ids(contexts, label)))
        else:
            matched.append(_MatchedLabel(label, _contexts_in_passage(contexts, label.passage)))
    if not any(len(match.contexts) for match in matched):
        raise RobustgramError(
            f"No use of {word!r} in {labels.file_name} is in {study.corpus.name}. {_SAME_TEXTS}"
        )
    if not study.options.where:  # under --where, labels of absent uses are to be expected
        _warn_of_unknown_words(study, labels)
        _check_absent_uses(contexts, labels, matched)
    return matched


def _warn_of_unknown_words(study: StudyData, labels: Labels) -> None:
    first_lines: dict[str, int] = {}
    for label in labels.rows:
        first_lines.setdefault(label.word, label.line)
    for word, line in first_lines.items():
        # What stands before a colon is the word of a sense that has been sorted further.
        spellings = {word, word.partition(":")[0]}
        if word and not any(_is_in_corpus(study, spelling) for spelling in spellings):
            warn(
                f"{labels.file_name}, line {line:,}: {study.corpus.name} has no word {word!r}, so "
                "the rows for that word are not used. Correct the word in the file."
            )


def _is_in_corpus(study: StudyData, text: str) -> bool:
    if is_set(text) or study.corpus.vocabulary.find_text(text) is not None:
        return True
    phrase = search_if_present(study, text)
    return phrase is not None and phrase.is_phrase


def _check_absent_uses(contexts: Contexts, labels: Labels, matched: list[_MatchedLabel]) -> None:
    """Report the labelled uses that the texts lack.

    That is an error in the row of a single use, and only gets a warning in the row of a cluster.
    """
    word = contexts.query.name
    n_absent = 0
    for label, its_contexts in matched:
        if label.is_cluster:
            n_absent += len(label.ids) - len(its_contexts)
        elif not len(its_contexts):
            key = f"the ID {label.ids[0]}" if label.ids else f"the passage {label.passage[:60]!r}"
            problem = f"no use of {word!r} has {key}. Correct or remove the row."
            raise row_error(labels.file_name, label, problem)
    if n_absent:
        warn(
            f"{contexts.study.corpus.name} lacks {counted(n_absent, 'use')} of {word!r} in "
            f"{labels.file_name}, so the sense clusters may differ from those that you named. "
            f"{_SAME_TEXTS}"
        )


def _contexts_with_ids(contexts: Contexts, label: Label) -> Longs:
    """The indices of the contexts whose IDs the label lists. `contexts.ids` is sorted."""
    ids = np.array(label.ids, contexts.ids.dtype)
    nearest = contexts.ids.searchsorted(ids).clip(max=len(contexts) - 1)
    matching: Longs = nearest[contexts.ids[nearest] == ids]
    return matching


def _contexts_in_passage(contexts: Contexts, passage: str) -> Longs:
    """The contexts of the uses that stand among the very words of a passage."""
    corpus = contexts.study.corpus
    passage_ids = [corpus.vocabulary.exact(token) for token in corpus.word_rules.tokenize(passage)]
    query_ids = set(contexts.query.word_ids.tolist())
    matching = [np.zeros(0, np.int64)]
    for use_position, use_word in enumerate(passage_ids):
        if use_word not in query_ids:
            continue
        # Lay the passage over every use, and keep those where each of its words agrees.
        uses = np.arange(len(contexts.use_offsets))
        for position, word in enumerate(passage_ids):
            offsets = contexts.use_offsets[uses] + position - use_position
            uses = uses[spool.take_scattered(corpus.ids, offsets) == word]
        matching.append(contexts.context_of_use[uses])
    return np.concatenate(matching)
