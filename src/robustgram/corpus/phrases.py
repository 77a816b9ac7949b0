"""Find phrases in an encoded corpus, and join their words into one token."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..runtime.arrays import Ids, Key, Longs
from .encoded import Corpus
from .row_blocks import Sparse

_LEAST_COUNT = 10  # times that a pair of words must occur to be a phrase
# A phrase's least normalised pointwise mutual information (NPMI; Bouma 2009). The NPMI is
# PMI / −log p(pair), which is 1 if the two words never occur apart.
_LEAST_NPMI = 0.55
# A pair with a word above this share of the text needs more, lest "has been" be a phrase.
_COMMON_WORD_SHARE = 0.002
_LEAST_NPMI_OF_COMMON_WORDS = 0.75


def _continues_line(n_tokens: int, line_ends: Longs) -> NDArray[np.bool_]:
    """Whether each token of a block, and one past the last, is on the line of the token before.

    `line_ends` are offsets in the block, and the result is (n_tokens + 1,).
    """
    continues = np.ones(n_tokens + 1, bool)
    continues[0] = False
    continues[line_ends] = False
    return continues


def _count_bigrams(corpus: Corpus, least_count: int) -> Sparse:
    """How often word j directly follows word i on a line (n_words, n_words).

    Words that occur less often than `least_count` are left out.
    """
    n_words = len(corpus.keys)
    is_word_frequent = corpus.counts >= least_count
    bigrams = csr_array((n_words, n_words))
    for _, ids, line_ends in corpus.blocks(by_lines=True):
        is_frequent = is_word_frequent[ids]
        next_is_on_line = _continues_line(len(ids), line_ends)[1:-1]
        offsets = np.flatnonzero(is_frequent[:-1] & is_frequent[1:] & next_is_on_line)
        bigrams += csr_array(
            (np.ones(len(offsets)), (ids[offsets], ids[offsets + 1])), bigrams.shape
        )
    bigrams.sort_indices()
    return bigrams


def discover(corpus: Corpus, min_count: int) -> list[list[str]]:
    """The pairs of words that are neighbours often enough, and far more often than by chance."""
    counts = corpus.counts
    n_tokens = len(corpus.ids)
    least_count = max(_LEAST_COUNT, min_count)
    bigrams = _count_bigrams(corpus, least_count)
    first_ids, second_ids = bigrams.tocoo().coords
    pair_counts = bigrams.data

    # The test NPMI ≥ least is made as PMI ≥ least × −log p(pair).
    pair_shares = pair_counts / max(n_tokens, 1)
    pmi = np.log(pair_shares * n_tokens**2 / counts[first_ids] / counts[second_ids])
    is_common = np.maximum(counts[first_ids], counts[second_ids]) > _COMMON_WORD_SHARE * n_tokens
    least_pmi = -np.where(is_common, _LEAST_NPMI_OF_COMMON_WORDS, _LEAST_NPMI) * np.log(pair_shares)
    is_phrase = (pair_counts >= least_count) & (first_ids != second_ids) & (pmi >= least_pmi)

    phrase_ids = zip(first_ids[is_phrase], second_ids[is_phrase], strict=True)
    return [[str(corpus.keys[first]), str(corpus.keys[second])] for first, second in phrase_ids]


class PhraseJoiner:
    """Replaces phrases by single tokens, such as new_york.

    The attribute `keys` is the vocabulary that was given, followed by the new tokens.

    The phrases are held in a trie, so that a whole block of tokens can be matched at once. Node w
    is reached by the one word with the id w, and the deeper nodes are numbered from n_words on. The
    edge that leaves a node by a word has the code node × n_words + word id.
    """

    def __init__(self, keys: list[Key], phrases: list[list[str]]) -> None:
        n_words = len(keys)
        id_of = {key: word_id for word_id, key in enumerate(keys)}
        possible_phrases = [words for words in phrases if set(words) <= id_of.keys()]
        target_of_edge: dict[int, int] = {}
        phrase_id_of_node: dict[int, int] = {}
        # Walk each phrase down the trie. `setdefault` adds each new edge and each new token.
        for words in possible_phrases:
            node = id_of[words[0]]
            for word in words[1:]:
                next_free_node = n_words + len(target_of_edge)
                node = target_of_edge.setdefault(node * n_words + id_of[word], next_free_node)
            phrase_id_of_node[node] = id_of.setdefault("_".join(words), len(id_of))

        self.keys = list(id_of)
        self._n_words = n_words
        # The edges are sorted, so that many can be looked up in one search.
        edges = sorted(target_of_edge)
        self._edges = np.array(edges, np.int64)
        self._edge_targets = np.array([target_of_edge[edge] for edge in edges], np.int64)
        # For each node, the id of the phrase that ends there, or −1.
        self._phrase_ids = np.full(n_words + len(edges), -1, np.int32)
        self._phrase_ids[list(phrase_id_of_node)] = list(phrase_id_of_node.values())
        self._can_start_phrase = np.isin(np.arange(n_words), self._edges // n_words)

    def _follow_edges(self, nodes: Longs, word_ids: Ids) -> tuple[NDArray[np.bool_], Longs]:
        """Which `nodes` (n,) have an edge for their next word (n,), and where those edges lead."""
        edges = nodes * self._n_words + word_ids
        indices = np.minimum(np.searchsorted(self._edges, edges), len(self._edges) - 1)
        has_edge = self._edges[indices] == edges
        return has_edge, self._edge_targets[indices[has_edge]]

    def _longest_matches(self, ids: Ids, line_ends: Longs) -> tuple[NDArray[np.int8], Ids]:
        """The length (n,) and id (n,) of the longest phrase that starts at each of the tokens.

        Where none starts, the length is 0 and the id has no meaning.
        """
        continues_line = _continues_line(len(ids), line_ends)
        match_lengths = np.zeros(len(ids), np.int8)
        match_ids = np.empty_like(ids)
        # Each candidate is a start in the block, and the node that its first `length` words reach.
        starts = np.flatnonzero(self._can_start_phrase[ids])
        nodes = ids[starts].astype(np.int64)
        length = 1
        while len(starts):
            has_next_word = continues_line[starts + length]
            starts = starts[has_next_word]
            has_edge, nodes = self._follow_edges(nodes[has_next_word], ids[starts + length])
            starts = starts[has_edge]
            length += 1
            is_phrase = self._phrase_ids[nodes] >= 0
            match_lengths[starts[is_phrase]] = length
            match_ids[starts[is_phrase]] = self._phrase_ids[nodes[is_phrase]]
        return match_lengths, match_ids

    def join(self, ids: Ids, line_ends: Longs) -> Ids:
        """A block's word ids (n,), with a phrase's id for its first word and −1 for the others.

        Phrases are taken from the left, and the longest first. The block must be of whole lines.
        """
        if not len(self._edges):
            return ids
        match_lengths, match_ids = self._longest_matches(ids, line_ends)
        joined_ids = ids.copy()
        last_phrase_end = 0
        for start in np.flatnonzero(match_lengths).tolist():
            if start >= last_phrase_end:
                last_phrase_end = start + int(match_lengths[start])
                joined_ids[start] = match_ids[start]
                joined_ids[start + 1 : last_phrase_end] = -1
        return joined_ids
