"""Make the `Frame` of a question: remove copies, find the units, and merge them into blocks.

A unit is a document or a passage, and gives one observation of a word. A cluster is a set of units
that is independent of the others, and a block is a set of clusters. `frame.py` says more.
"""

from dataclasses import replace

import numpy as np

from ...corpus.copies.spans import Copies
from ...runtime import spool
from ...runtime.arrays import Longs
from ..design.design import LEFT_OUT, Design
from ..numeric.sizes import N_BLOCKS
from ..study.cache import Recent
from ..study.data import StudyData
from .dependence import independent_units, number_texts
from .frame import Frame
from .units import Units, make_units

N_RECENT_DESIGNS = 4  # A study keeps its work for this many designs, for later questions to reuse.
_MANY_CLUSTERS = 1 << 17  # More clusters than this give blocks of even size without being sorted.
_TIE_BREAKING_TOKENS = 4  # at the start of a cluster, which order clusters of the same size


def frame_of(
    study: StudyData, design: Design, cut_documents: bool = False, keep_copies: bool = False
) -> Frame:
    """The frame for a design, which is reused if a recent question had the same design.

    With `cut_documents`, a group that has too few documents gets passages of them as its units.
    With `keep_copies`, copies count like any other text. They also count with --transform, which
    follows the R package conText, and conText removes no copies.
    """
    keep_copies = keep_copies or study.embedder_choice.is_a_la_carte
    recent_frames = study.corpus_cache.get(_recent_frames, study)
    key = (design.fingerprint, cut_documents, keep_copies)
    return recent_frames.get(key, lambda: _build_frame(study, design, cut_documents, keep_copies))


def _recent_frames(_: StudyData) -> Recent[Frame]:
    """An empty store of frames. The study's cache calls this once, and keeps the store."""
    return Recent(N_RECENT_DESIGNS)


def _build_frame(study: StudyData, design: Design, cut_documents: bool, keep_copies: bool) -> Frame:
    corpus = study.corpus
    copies = Copies.none_in(corpus) if keep_copies else _find_copies(study, design)
    left_out = copies.with_documents(corpus, ~design.is_kept)
    gaps = left_out.spans(corpus)
    groups = np.where(left_out.documents, LEFT_OUT, design.groups)
    lengths = np.where(left_out.documents, 0, np.diff(corpus.documents))

    is_kept = groups != LEFT_OUT
    group_tokens = np.bincount(groups[is_kept], lengths[is_kept], design.n_groups)
    # These are the copied stretches within documents that are otherwise kept.
    repeat_starts, repeat_stops = left_out.passages.T
    repeat_groups = groups[corpus.documents_at(repeat_starts)]
    repeated_tokens = np.bincount(repeat_groups, repeat_stops - repeat_starts, design.n_groups)

    if design.clusters:
        # The clusters say what is independent, so each document can stay a unit of its own.
        document_units = np.where(lengths > 0, np.cumsum(lengths > 0) - 1, LEFT_OUT)
        units = make_units(corpus, document_units, groups, cut_documents=False)
        clusters = design.clusters.codes[units.first_documents]
    else:
        # The test of a change point pools the periods before it, and those after it. So a single
        # period need not keep several units.
        pools_groups = design.is_timeline and not cut_documents
        document_units = independent_units(
            corpus, design.covariate_patterns, groups, study.progress, gaps, pools_groups
        )
        units = make_units(corpus, document_units, groups, cut_documents)
        clusters = np.arange(len(units))

    texts = None
    if corpus.origins and not corpus.origins.starts_text.all():  # some text has several speeches
        texts = number_texts(corpus, design.covariate_patterns, groups)
    if design.clusters or len(units) <= _MANY_CLUSTERS:
        blocks = _assign_blocks(study, units, clusters, groups, lengths)
    else:
        blocks = clusters % N_BLOCKS
    return Frame(
        corpus=replace(corpus, origins=None, written=None),
        gaps=gaps,
        design_groups=design.groups,
        document_groups=groups,
        document_lengths=lengths,
        document_texts=texts,
        group_tokens=group_tokens.astype(float),
        counted_tokens=(group_tokens - repeated_tokens).astype(float),
        units=units,
        unit_clusters=clusters,
        unit_blocks=blocks,
        has_clusters=design.clusters is not None,
    )


def _find_copies(study: StudyData, design: Design) -> Copies:
    """The text that repeats earlier text of the same group. The user is told how much there is.

    A text that two groups share makes those groups more alike, so it counts in both. But a text
    that is reprinted for years says nothing new about the later years. So all the periods of a
    timeline are treated as one group here, and only the first printing counts.
    """
    copies = study.copies  # these were found with all documents in one group
    if copies.documents.any() or len(copies.passages):
        groups = design.groups
        if design.is_timeline:
            groups = np.where(design.is_kept, 0, LEFT_OUT)
        is_one_group = not groups.any()  # every document is in group 0, and none is left out
        if not is_one_group:
            copies = study.repeats.copies(study.corpus, groups)
    copies.tell(study.corpus, study.progress)
    return copies


def _assign_blocks(
    study: StudyData, units: Units, clusters: Longs, document_groups: Longs, lengths: Longs
) -> Longs:
    """The block (n_units,) of each unit, whose cluster `clusters` (n_units,) gives.

    The clusters are sorted by group and by size, and then assigned round-robin, which keeps the
    blocks even. The frequencies of a cluster's first words break ties, so that the order of the
    files does not matter. `lengths` (n_documents,) has the tokens of each document.
    """
    _, first_units, cluster_numbers = np.unique(clusters, return_index=True, return_inverse=True)
    groups = document_groups[units.first_documents[first_units]]
    sizes = np.bincount(cluster_numbers, lengths[units.first_documents])
    opening_offsets = units.first_offsets[first_units, None] + np.arange(_TIE_BREAKING_TOKENS)
    opening_words = spool.take_scattered(study.corpus.ids, opening_offsets)
    opening_counts = study.counts_without_copies[opening_words]

    order = np.lexsort((*opening_counts.T, sizes, groups))  # the last key is the first to decide
    ranks = order.argsort()
    blocks: Longs = ranks[cluster_numbers] % N_BLOCKS
    return blocks
