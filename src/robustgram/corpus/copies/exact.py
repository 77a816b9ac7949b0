"""Find documents that have the same tokens as an earlier one.

Each document first gets a quick fingerprint, from its length and three of its tokens. Only the
documents that share a fingerprint are then read in full.
"""

from dataclasses import replace
from hashlib import blake2b

import numpy as np

from ...options import Options
from ...runtime.arrays import Bits, Longs
from ...runtime.errors import warn
from ...runtime.progress import Progress
from ..encoded import Corpus
from ..hashing import HASH_MULTIPLIER

DUPLICATE = "a duplicate document"  # how `Corpus.facts` lists the documents that were left out

# A corpus on disk takes up memory as it is read. These say how often that memory is released.
_FINGERPRINTS_BETWEEN_RELEASES = 1 << 16
_READINGS_BETWEEN_RELEASES = 1000  # documents that are read in full
_LONG_DOCUMENT = 1 << 16  # tokens. A longer document is followed by a release at once.

# The settings of `warn_of_duplicates`.
_SAMPLE_SIZE = 2000  # documents by which the share of duplicates is judged
_FEWEST_TOKENS = 5  # A shorter document, such as "thank you", comes twice by chance.
_NOTABLE_SHARE = 0.1  # of the documents. Fewer duplicates get no hint.
# A corpus of up to this many distinct documents, each repeated, is taken for a toy example whose
# repeats are meant. It gets a note in place of a warning.
_MOST_IN_A_TOY_CORPUS = 10


def _fingerprints(corpus: Corpus, starts: Longs, sizes: Longs) -> Bits:
    """A hash (n,) of the size and the first, middle and last token of some documents.

    The documents begin at the token offsets `starts` (n,), and have `sizes` (n,) above 0.
    """
    hashes = sizes.astype(np.uint64)
    for offsets in (starts, starts + sizes // 2, starts + sizes - 1):
        hashes = (hashes + corpus.ids[offsets].astype(np.uint64)) * HASH_MULTIPLIER
    return hashes


def _sample_documents(corpus: Corpus, fewest_tokens: int, one_in: int) -> tuple[Longs, Longs]:
    """The numbers (n,) and fingerprints (n,) of a sample of the documents.

    The sample is about 1 / `one_in` of those that have at least `fewest_tokens`. A document is
    sampled if its fingerprint is small, so equal documents are all in the sample or all out of it.
    """
    largest_sampled = np.uint64((2**64 - 1) // one_in)
    document_ids = [np.zeros(0, np.int64)]
    fingerprints = [np.zeros(0, np.int64)]
    for first in range(0, corpus.n_documents, _FINGERPRINTS_BETWEEN_RELEASES):
        cuts = corpus.documents[first : first + _FINGERPRINTS_BETWEEN_RELEASES + 1]
        sizes = np.diff(cuts)
        long_enough = np.flatnonzero(sizes >= fewest_tokens)
        hashes = _fingerprints(corpus, cuts[long_enough], sizes[long_enough])
        is_sampled = hashes <= largest_sampled
        document_ids.append(first + long_enough[is_sampled])
        fingerprints.append(hashes[is_sampled].view(np.int64))
        corpus.release()
    return np.concatenate(document_ids), np.concatenate(fingerprints)


def exact_copies(corpus: Corpus, documents: Longs, groups: Longs | None = None) -> list[int]:
    """The numbers of those `documents` (n,) that have the same tokens as an earlier one of them.

    The numbers must be in rising order, and no document may be empty. With `groups` (n_documents,),
    the earlier document must be of the same group.
    """
    starts = corpus.documents[documents]
    sizes = corpus.documents[documents + 1] - starts
    fingerprints = _fingerprints(corpus, starts, sizes).view(np.int64)
    return _find_duplicates(corpus, documents, fingerprints, groups)


def _find_duplicates(
    corpus: Corpus, document_ids: Longs, fingerprints: Longs, groups: Longs | None = None
) -> list[int]:
    """`exact_copies`, for documents (n,) whose `fingerprints` (n,) are known."""
    _, codes, n_alike = np.unique(fingerprints, return_inverse=True, return_counts=True)
    candidates = document_ids[n_alike[codes] > 1]
    seen_texts: set[tuple[int, bytes]] = set()
    duplicates = []
    for n_read, document_id in enumerate(candidates.tolist()):
        tokens = corpus.ids[corpus.documents[document_id] : corpus.documents[document_id + 1]]
        group = 0 if groups is None else int(groups[document_id])
        text = (group, blake2b(tokens.data, digest_size=16).digest())
        if text in seen_texts:
            duplicates.append(document_id)
        seen_texts.add(text)
        if len(tokens) > _LONG_DOCUMENT or n_read % _READINGS_BETWEEN_RELEASES == 0:
            corpus.release()
    return duplicates


def without_duplicates(corpus: Corpus) -> Corpus:
    """The corpus with its duplicates emptied, so that the other documents keep their numbers."""
    duplicates = _find_duplicates(corpus, *_sample_documents(corpus, fewest_tokens=1, one_in=1))
    if not duplicates:
        return corpus
    is_original = np.ones(corpus.n_documents, bool)
    is_original[duplicates] = False
    originals = corpus.of_documents(is_original)
    left_out = {**corpus.facts.get("left_out", {}), DUPLICATE: len(duplicates)}
    facts = {**corpus.facts, "left_out": left_out}
    return replace(originals, tokens_read=len(originals.ids), facts=facts)


def warn_of_duplicates(corpus: Corpus, options: Options, progress: Progress) -> None:
    """Give a hint if many documents of a text are duplicates.

    Token lists and logs of events get no hint, since equal sequences of events are usual.
    """
    is_tokenised_text = bool(corpus.word_rules.name)  # this is the name of the tokenizer
    if options.duplicates == "drop" or not is_tokenised_text:
        return
    n_documents = corpus.n_documents
    one_in = 1 + n_documents // _SAMPLE_SIZE
    document_ids, fingerprints = _sample_documents(corpus, _FEWEST_TOKENS, one_in)
    n_duplicates = len(_find_duplicates(corpus, document_ids, fingerprints))
    if n_duplicates <= 1:
        return
    # The sample leaves out the short documents, but the share is of all documents. So the divisor
    # is the size that a sample of all of them would have.
    share = n_duplicates / max(len(document_ids), n_documents / one_in)
    if share < _NOTABLE_SHARE:
        return
    message = (
        f"About {share:.0%} of the documents of {corpus.name} repeat an earlier document, apart "
        "from rare words. Each copy is counted again, so the repeated documents have more "
        "influence than the others. Give --duplicates drop to leave the copies out."
    )
    n_originals = len(document_ids) - n_duplicates
    if n_originals > _MOST_IN_A_TOY_CORPUS:
        warn(message)
    else:
        progress.say(message)
