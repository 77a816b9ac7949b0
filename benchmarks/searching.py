"""How well `search` finds the rest of a text from one of its sentences, beside BM25.

The sentence is taken out of the text first. The peer is the textbook's BM25, on passages of a
hundred tokens and on whole documents. It has the same tokens as we do.
"""

import re
from collections import Counter

import numpy as np
from harness import print_heading, print_row, silence_warnings, tokenize
from planted import texts_of_language, write_table
from scipy.sparse import csc_array
from scores import reviews

import robustgram

_N_QUERIES = 400
_PASSAGE_TOKENS = 100
_TOP = 10
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


class _Bm25:
    def __init__(self, token_lists, k1=1.2, b=0.75):
        self._columns = {}
        entries = [
            (row, self._columns.setdefault(word, len(self._columns)), count)
            for row, tokens in enumerate(token_lists)
            for word, count in Counter(tokens).items()
        ]
        rows, columns, counts = np.array(entries).T
        lengths = np.array([len(tokens) for tokens in token_lists])
        n_with_word = np.bincount(columns)
        idf = np.log(1 + (len(lengths) - n_with_word + 0.5) / (n_with_word + 0.5))
        saturation = k1 * (1 - b + b * lengths[rows] / lengths.mean())
        weights = idf[columns] * counts * (k1 + 1) / (counts + saturation)
        self._weights = csc_array((weights, (rows, columns)), (len(lengths), len(idf)))

    def best(self, tokens):
        columns = [self._columns[word] for word in set(tokens) if word in self._columns]
        return np.argsort(-self._weights[:, columns].sum(axis=1))[:_TOP]


def _without_sentences(texts):
    """The texts as tokens, and the sentence that was taken out of some, by the text's number."""
    random = np.random.default_rng(2)
    texts = list(texts)
    queries = {}
    for number in random.permutation(len(texts)).tolist():
        sentences = _SENTENCE_END.split(texts[number])
        usable = [text for text in sentences if 8 <= len(tokenize(text)) <= 40]
        if len(usable) >= 5 and len(queries) < _N_QUERIES:
            sentence = usable[random.integers(len(usable))]
            texts[number] = texts[number].replace(sentence, "")
            queries[number] = tokenize(sentence)
    return texts, queries


def _print_search(bench, name, texts):
    texts, queries = _without_sentences(texts)
    documents = [tokenize(text) for text in texts]
    owners = []
    passages = []
    for number, tokens in enumerate(documents):
        for part in np.array_split(tokens, max(round(len(tokens) / _PASSAGE_TOKENS), 1)):
            owners.append(number)
            passages.append(part.tolist())
    by_passage = _Bm25(passages)
    by_document = _Bm25(documents)
    lines = ["\n".join(" ".join(tokenize(line)) for line in text.split("\n")) for text in texts]
    table = write_table(bench, number=range(len(texts)), text=lines)
    study = robustgram.Study(table, threads=bench.threads)

    hits = []
    for number, tokens in queries.items():
        ours = [int(match.metadata["number"]) for match in study.search(" ".join(tokens), top=_TOP)]
        of_passages = [owners[passage] for passage in by_passage.best(tokens)]
        first_document = by_document.best(tokens)[0]
        firsts = ours[0], of_passages[0], first_document
        hits.append(
            [*(first == number for first in firsts), ours.count(number), of_passages.count(number)]
        )
    means = np.mean(hits, axis=0)
    print_row(
        name, *(f"{share:.1%}" for share in means[:3]), *(f"{count:.2f}" for count in means[3:])
    )


def searching(bench):
    silence_warnings()
    firsts = "First is right: `search`", "BM25 of passages", "BM25 of documents"
    print_heading(
        "Searching", "Texts", *firsts, f"Right among {_TOP}: `search`", "BM25 of passages"
    )
    articles = [text for text in bench.raw().read_text("utf-8").split("\n\n") if text.strip()]
    _print_search(bench, "Articles", articles)
    _print_search(
        bench, "Their first 200 words", [" ".join(text.split(" ")[:200]) for text in articles]
    )
    _print_search(bench, "Reviews", reviews(bench)[0])
    _print_search(bench, "Russian plays", texts_of_language(bench, "russian-plays"))
