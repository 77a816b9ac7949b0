"""Turn a stream of numbered raw words into a corpus of word ids.

A *raw word* is a run of letters as it stands in the text, which the tokenizer may make into one
token, several or none. A stream's *entries* are the numbers of its raw words, with negative
*endings* between them where a sentence, a line or an item ends. Its *keys* are the distinct tokens.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..kernels import scan
from ..options import READING_OPTIONS, Options
from ..runtime.arrays import Ids, Key, Longs
from ..runtime.spool import Spool, blocks
from .boundaries import BoundaryFinder
from .encoded import Corpus
from .reader import Reader
from .streams import Stream
from .written import WrittenCollector

# A function that takes the keys that were found (n_keys,) and their counts (n_keys,). It returns
# the vocabulary's keys, and for each key that was found (n_keys,) its word id, or −1 to drop it.
VocabularyChooser: TypeAlias = Callable[[Sequence[Key], Longs], tuple[list[Key], Ids]]

_N_ENDINGS = -scan.END_OF_SENTENCE  # the endings are numbered from −1 down to this one


class _Expansions(NamedTuple):
    """The word ids that each raw word stands for, in the form that `scan.expand` takes."""

    word_ids: Ids  # raw word i stands for word_ids[starts[i]:starts[i + 1]]
    starts: Longs  # (n_raw_words + 1,)
    sizes: Longs  # (n_raw_words,) how many word ids each raw word stands for
    shortcuts: Ids  # (n_raw_words,) the only word id, or −1 for none, or less for several


def _count_keys(stream: Stream) -> Longs:
    """How often each of the stream's keys (n_keys,) occurs in the corpus."""
    raw_word_counts = np.zeros(len(stream.starts) - 1, np.int64)
    for entries in blocks(stream.entries):
        scan.count_ids(entries, raw_word_counts)
    # Every key of a raw word occurs as often as the raw word does.
    occurrences = np.repeat(raw_word_counts, np.diff(stream.starts))
    return np.bincount(stream.key_ids, weights=occurrences).astype(np.int64)


def _expansions(stream: Stream, word_id_of_key: Ids) -> _Expansions:
    """What each raw word stands for, less the keys whose `word_id_of_key` (n_keys,) is −1."""
    is_kept = word_id_of_key[stream.key_ids] >= 0
    word_ids = word_id_of_key[stream.key_ids[is_kept]]
    n_kept_before = np.concatenate([[0], np.cumsum(is_kept)])
    starts = n_kept_before[stream.starts]
    sizes = np.diff(starts)
    # If the last raw words have no word ids, they start past the end. The 0 keeps that in bounds.
    first_word_ids = np.append(word_ids, 0)[starts[:-1]]
    shortcuts = np.where(sizes == 1, first_word_ids, -1 - sizes).astype(np.int32)
    return _Expansions(word_ids, starts, sizes, shortcuts)


def _write_ids(
    stream: Stream,
    expansions: _Expansions,
    boundary_finder: BoundaryFinder,
    written: WrittenCollector | None,
) -> Ids:
    """The word id of every token (n_tokens,) that is in the vocabulary.

    On the way, `boundary_finder` is told the token offsets of the endings. Any `written` text is
    told how many tokens each entry gives, so that it can lead from a token back to its bytes.
    """
    word_ids, starts, sizes, shortcuts = expansions
    some_have_several = (sizes > 1).any()
    # An ending is negative, and so indexes one of the zeros at the end.
    size_of_entry = np.append(sizes, [0] * _N_ENDINGS).astype(np.int32)
    ids = Spool(np.int32)
    for entries in blocks(stream.entries):
        if written:
            written.add_token_offsets(entries, size_of_entry[entries], ids.size)
        # An upper bound is enough, so it does no harm that "clip" counts an ending as raw word 0.
        most_tokens = sizes.take(entries, mode="clip").sum() if some_have_several else len(entries)
        block_ids = np.empty(most_tokens, np.int32)
        endings = entries[entries < 0]
        ending_offsets = np.empty(len(endings), np.int64)
        n_tokens = scan.expand(entries, shortcuts, starts, word_ids, block_ids, ending_offsets)
        boundary_finder.add(ending_offsets + ids.size, endings)
        ids.append(block_ids[:n_tokens])
    return ids.finish()


def _reading_options(options: Options) -> dict[str, Any]:
    used_options = options.used()
    return {name: used_options[name] for name in READING_OPTIONS if name in used_options}


def _has_spelling(keys: list[Key], reader: Reader) -> bool:
    """Whether the keys are words, and not integers or the codes in a table of events."""
    if keys and not isinstance(keys[0], str):
        return False
    # The word rules have a name only if a tokenizer was used.
    is_event_table = reader.options.group_by and not reader.word_rules.name
    return not is_event_table


def encode_stream(
    reader: Reader, stream: Stream, choose_vocabulary: VocabularyChooser, items_are_documents: bool
) -> Corpus:
    """The corpus of the `stream` that `reader` has read, under the vocabulary that is chosen.

    A lone item is divided into several documents, unless `items_are_documents` is set or the
    caller has asked for columns of metadata by name.
    """
    key_counts = _count_keys(stream)
    keys, word_id_of_key = choose_vocabulary(stream.keys, key_counts)
    is_kept = word_id_of_key >= 0
    counts = np.bincount(word_id_of_key[is_kept], weights=key_counts[is_kept], minlength=len(keys))

    boundary_finder = BoundaryFinder(reader.options.unit)
    ids = _write_ids(stream, _expansions(stream, word_id_of_key), boundary_finder, reader.written)
    has_columns = bool(reader.extras.columns)
    boundaries = boundary_finder.finish(len(ids), items_are_documents or has_columns)
    n_documents = len(boundaries.documents) - 1

    origins = reader.origins.finish() if reader.origins else None
    if origins and len(origins.rows) == 1:  # each part of a lone item gets that item's origin
        origins = origins.divided(n_documents)
    return Corpus(
        name=reader.name,
        word_rules=reader.word_rules,
        keys=keys,
        counts=counts.astype(np.int64),
        ids=ids,
        lines=boundaries.lines,
        documents=boundaries.documents,
        tokens_read=int(key_counts.sum()),
        has_spelling=_has_spelling(keys, reader),
        skipped=reader.skipped,
        read_with=_reading_options(reader.options) if reader.origins else {},
        origins=origins,
        written=reader.written.finish() if reader.written else None,
        facts={**reader.facts, "document": {boundaries.document_kind: n_documents}},
    )
