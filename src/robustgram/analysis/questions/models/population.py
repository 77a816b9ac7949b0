"""What a bootstrap draws from: the text that counts, cut into its independent parts.

A part is a line, a document, or a cluster of documents such as those of one author. The documents
and clusters are those of the same `Frame` that the tests go by, so copies are left out.

A set, a phrase or a sense is merged here: each of its uses becomes one token of a new word, so that
every run learns a vector for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ....corpus.copies.spans import is_outside
from ....corpus.encoded import Corpus
from ....corpus.folds import in_passages
from ....runtime.arrays import Ids, Longs
from ....runtime.errors import UsageError, counted, list_some, warn
from ...design.design import Design
from ...frame.building import frame_of
from ...frame.frame import Frame
from ...numeric.codes import run_starts
from ...queries.query import Query
from ...study.data import StudyData

_FEWEST_TOKENS = 1000  # that must be left once the copies are taken out
_FEW_PARTS = 20  # with fewer parts of equal length than this, resampling understates the doubt
_DROPPED = -1  # the new id of a token that is left out


@dataclass(frozen=True)
class Population:
    text: Corpus  # with its own documents, by which the automatic options are chosen
    parts: Corpus  # the same tokens, with a document for each part that is drawn
    part_noun: str  # what messages call a part


def population_of(
    study: StudyData, design: Design, resample: str, merged_queries: Sequence[Query] = ()
) -> Population:
    """The parts are clusters if `resample` is "document", and lines if it is "sentence"."""
    frame = frame_of(study, design, keep_copies=_is_mostly_copies(study))
    text = _counted_text(study.corpus, frame.gaps, merged_queries)
    text = text.with_limited_vocabulary(study.options)  # applies --min-count and --drop-top
    if resample == "sentence":
        parts = replace(text, documents=text.lines)
        noun = "sentence"
    else:
        parts = _with_clusters_as_documents(text, frame)
        noun = "cluster" if frame.has_clusters else "document"
    parts = replace(parts, origins=None)

    if parts.n_documents < 2:
        warn(
            f"{text.name} is one {noun}, so passages of it are resampled. The results say nothing "
            "of how other texts would differ. To learn that, add texts from other sources."
        )
        return Population(text, in_passages(parts, len(parts.ids)), noun)
    lengths = np.diff(parts.documents).astype(np.float64)
    effective_parts = lengths.sum() ** 2 / (lengths @ lengths)
    if effective_parts < _FEW_PARTS:
        warn(
            f"{text.name} has {counted(len(lengths), noun)}, which weigh as about "
            f"{effective_parts:.0f} of equal length. With so few, the intervals come out too "
            "narrow, and the results look surer than they are. Add more texts if you can."
        )
    return Population(text, parts, noun)


def _is_mostly_copies(study: StudyData) -> bool:
    """Whether too little would be left to train on without the copies. If so, it warns."""
    n_tokens = len(study.corpus.ids)
    n_original = int(study.counts_without_copies.sum())
    if n_original >= min(_FEWEST_TOKENS, n_tokens / 2):
        return False
    warn(
        f"{study.corpus.name} is a few texts repeated, so the intervals come out far too narrow, "
        "and the results look surer than they are. Add texts that are not copies."
    )
    return True


def _with_clusters_as_documents(text: Corpus, frame: Frame) -> Corpus:
    """The same tokens, with all the documents of each cluster gathered into one document.

    `text` must number its documents as the frame does. A corpus's `documents` array has the token
    offset at which each document starts, and then the end of the last one.
    """
    documents = np.flatnonzero(np.diff(text.documents) > 0)  # those that still have tokens
    clusters = frame.clusters_at(frame.corpus.documents[documents])
    order = clusters.argsort(kind="stable")
    documents = documents[order]
    starts = text.documents[documents]
    if (np.diff(documents) < 0).any():  # a cluster's documents are not next to one another yet
        text = text.of_spans(starts, text.documents[documents + 1])
        starts = text.documents[:-1]
    cluster_starts = starts[run_starts(clusters[order])]
    return replace(text, documents=np.append(cluster_starts, len(text.ids)))


def _counted_text(corpus: Corpus, gaps: Longs, merged_queries: Sequence[Query]) -> Corpus:
    """The corpus without the `gaps`, and with each use of a query as one token of the query's name.

    The `gaps` (n_gaps, 2) are the start and stop of each stretch of tokens that does not count. The
    documents keep their numbers, even if they become empty.
    """
    corpus = replace(corpus, written=None)
    if not len(gaps) and not merged_queries:
        return corpus
    keys = [*corpus.keys, *(query.name for query in merged_queries)]

    # A set takes every use of its words, so those words' ids are mapped to the set's id.
    new_ids = np.arange(len(corpus.keys), dtype=np.int32)
    for query_id, query in enumerate(merged_queries, len(corpus.keys)):
        if query.offsets is None:
            new_ids[query.word_ids] = query_id
    # A phrase or a sense takes only some uses, so its tokens are rewritten by their offsets.
    special_offsets, special_ids = _ids_at_offsets(merged_queries, len(corpus.keys))
    stretch_start = 0

    def rewrite(ids: Ids, _line_ends: Longs) -> Ids:
        """Rewrite the next stretch of tokens. The stretches come in order."""
        nonlocal stretch_start
        stretch_stop = stretch_start + len(ids)
        rewritten: Ids = new_ids[ids]
        inside = slice(*special_offsets.searchsorted([stretch_start, stretch_stop]))
        rewritten[special_offsets[inside] - stretch_start] = special_ids[inside]
        rewritten[~is_outside(gaps, np.arange(stretch_start, stretch_stop))] = _DROPPED
        stretch_start = stretch_stop
        return rewritten

    return corpus.rewritten(keys, rewrite)


def _ids_at_offsets(queries: Sequence[Query], first_id: int) -> tuple[Longs, Longs]:
    """The rising offsets of the tokens of phrases and senses, and the new id of each token.

    The queries' ids are numbered from `first_id`. A phrase's later tokens are dropped.
    """
    id_at_offset: dict[int, int] = {}
    for query_id, query in enumerate(queries, first_id):
        if query.offsets is not None:
            id_at_offset.update(dict.fromkeys(_all_tokens(query).tolist(), _DROPPED))
            id_at_offset.update(dict.fromkeys(query.offsets.tolist(), query_id))
    offsets = sorted(id_at_offset)
    ids = [id_at_offset[offset] for offset in offsets]
    return np.array(offsets, np.int64), np.array(ids, np.int64)


def _all_tokens(query: Query) -> Longs:
    """The offset of every token of every use of a phrase or a sense."""
    assert query.offsets is not None
    lengths = query.last_tokens(query.offsets) - query.offsets + 1
    return np.concatenate([query.offsets[lengths > step] + step for step in range(lengths.max())])


def refuse_shared_tokens(corpus: Corpus, merged_queries: Sequence[Query], words: Longs) -> None:
    """Refuse queries that overlap, since a token can be only one word of a model.

    `words` has the ids of the single words that are asked about.
    """
    for query in merged_queries:
        shared = np.intersect1d(query.word_ids, words)
        if len(shared):
            names = list_some([corpus.keys[word] for word in shared])
            raise UsageError(
                f"{query.name!r} is counted as one word, and so would take uses away from {names}, "
                "which you also ask about. Ask about the two separately."
            )
    for earlier, later in combinations(merged_queries, 2):
        shared = np.intersect1d(earlier.word_ids, later.word_ids)
        if earlier.offsets is not None and later.offsets is not None:
            shared_offsets = np.intersect1d(_all_tokens(earlier), _all_tokens(later))
            shared = np.unique(corpus.ids[shared_offsets])
        if len(shared):
            names = list_some([corpus.keys[word] for word in shared])
            raise UsageError(
                f"{later.name!r} shares {names} with another set or phrase, and a use can count "
                "for only one of them. Ask about the two separately."
            )
