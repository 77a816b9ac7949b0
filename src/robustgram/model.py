"""The public model: vectors, with the tokenizer and options that made them."""

import copy
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .arrays import Floats, Key
from .errors import RobustgramError, UsageError, counted, extra, warn
from .formats import exports, imports, model_file
from .keyed_vectors import KeyedVectors
from .options import OF_ONE_RUN, Options, resolve
from .progress import Progress
from .spelling import from_ngrams
from .text.folding import NAMES, Folding, Function
from .text.tokenizer import RULES

if TYPE_CHECKING:  # these load Numba
    from .corpus.encoded import Corpus
    from .corpus.sources import Source


class Model(KeyedVectors):
    """Word vectors. Get one from `robustgram.train` or `robustgram.load`."""

    def __init__(self, contents: model_file.Contents, function: Function | None = None) -> None:
        super().__init__(contents.keys, contents.vectors)
        self._contents, self._function = contents, function

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'word')}, {counted(self.vector_size, 'dimension')}"
        return f"<robustgram.Model: {self.options.get('method', 'imported')}, {size}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._contents,)  # so that a copy's vectors are read-only too

    @property
    def wv(self) -> Self:
        """The model itself, for code written for gensim."""
        return self

    @property
    def options(self) -> dict[str, Any]:
        """The values that training used. `train(corpus, **model.options)` repeats it."""
        options: dict[str, Any] = copy.deepcopy(self._contents.record["options"])
        return options

    @property
    def history(self) -> list[float | None]:
        """Each epoch's mean loss for one prediction, or None where it had none."""
        return list(self._contents.record["losses"])

    def info(self) -> dict[str, Any]:
        """The model's size, corpus, tokenizer, options and losses, as plain data."""
        record = copy.deepcopy(self._contents.record)
        return {"words": len(self), "dimensions": self.vector_size, **record}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as one file. An earlier file stays whole until the new one is."""
        model_file.write(Path(path), self._contents)

    def export(
        self, path: str | os.PathLike[str], format: str | None = None, *, raw: bool = False
    ) -> None:
        """Write the vectors as word2vec, word2vec-binary, glove, csv, projector or model2vec.

        By default the name decides: .bin, .csv, .tsv for the projector, or else word2vec text.
        `raw` leaves words such as =1+1 unguarded in CSV.
        """
        exports.write(Path(path), self.index_to_key, self.vectors, self._folding, format, raw)

    def save_word2vec_format(
        self,
        fname: str | os.PathLike[str],
        fvocab: str | os.PathLike[str] | None = None,
        binary: bool = False,
        *,
        write_header: bool = True,
    ) -> None:
        """As in gensim. `fvocab` gets each word and its count."""
        if binary and not write_header:
            raise UsageError("The binary format needs its header. Leave out write_header.")
        self.export(fname, "word2vec-binary" if binary else "word2vec" if write_header else "glove")
        if fvocab:
            rows = zip(exports.fitted(Path(fvocab), self._keys), self._contents.counts, strict=True)
            exports.write_lines(Path(fvocab), (f"{word} {n}\n".encode() for word, n in rows))

    def to_gensim(self) -> Any:
        """A copy as gensim's `KeyedVectors`, with the counts."""
        keyed = extra("gensim.models", "gensim", "gensim's objects").KeyedVectors(self.vector_size)
        keyed.add_vectors(self.index_to_key, self.vectors)
        keyed.expandos["count"] = self._contents.counts.copy()
        return keyed

    def to_pandas(self) -> Any:
        """A copy as a `DataFrame`, indexed by word."""
        pandas = extra("pandas", "tables", "Data frames")
        return pandas.DataFrame(self.vectors.copy(), pandas.Index(self.index_to_key, name="word"))

    def get_vecattr(self, key: Key, attr: str) -> int:
        """A word's "count". It is 0 for imported and added words."""
        if attr != "count":
            raise UsageError(f"Words have no {attr!r} here, only a 'count'.")
        return int(self._contents.counts[self._row(key)])

    def add_vectors(
        self, keys: Key | Sequence[Key], weights: Any, *, replace: bool = False
    ) -> None:
        """Add words in place. One that is there already keeps its vector, unless `replace`."""
        self._add(keys, weights, replace)
        counts = np.pad(self._contents.counts, (0, len(self) - len(self._contents.counts)))
        self._contents = self._with(keys=self._keys, vectors=self._vectors, counts=counts)

    def predict_output_word(
        self, context_words_list: Sequence[Key], topn: int = 10
    ) -> list[tuple[Key, float]] | None:
        """The likeliest centre words by gensim's softmax. None if no context word is known."""
        if self.options.get("loss") not in ("negative", "softmax"):
            raise UsageError("Only rg, sg and cbow predict words, with --loss negative or softmax.")
        model, tensors = self._as_trained(), self._contents.tensors
        if not (rows := [model._row(word) for word in model._known(context_words_list)]):
            return None
        scores = tensors["outputs"] @ tensors["inputs"][rows].mean(axis=0)
        chances = np.exp(scores - scores.max())
        return self._best(chances / chances.sum(), topn, set())

    def encode(
        self,
        texts: "str | Iterable[Any]",
        *,
        smoothing: float | None = 1e-3,
        tokenizer: Function | None = None,
    ) -> Floats:
        """A row for each text or token list, or one vector for a lone string.

        It is the mean of the known words' vectors, each weighted by a / (a + the word's share of
        the corpus), where a is `smoothing`. With None they all weigh the same.
        """
        from . import encoding

        encoding.check(smoothing)
        items = [texts] if isinstance(texts, str) else texts
        # As an iterator, since a text that happens to name a file is still a text.
        corpus = self._encode(
            iter(items) if isinstance(items, Sequence) else items, True, tokenizer
        )
        _warn_of_empty(corpus)
        rows = encoding.text_vectors(corpus, self.vectors, self._contents.counts, smoothing)
        return rows[0] if isinstance(texts, str) else rows

    @property
    def document_vectors(self) -> Floats:
        """For LSA: a read-only row for each document of the corpus, in order."""
        documents: Floats = self._lsa_tensors()["documents"].view()
        documents.flags.writeable = False
        return documents

    def fold_in(self, documents: "Source", *, encoding: str = "utf-8") -> Floats:
        """For LSA: rows like `document_vectors` for new documents, given as a corpus is.

        Each item of a list is one document. One with no known word gets a zero vector.
        """
        from .methods.lsa import fold_in

        tensors, whole = self._lsa_tensors(), not isinstance(documents, str | os.PathLike)
        corpus = self._as_trained()._encode(documents, whole, encoding=encoding)
        _warn_of_empty(corpus)
        return fold_in(corpus, tensors, self._settings())

    def _lsa_tensors(self) -> dict[str, Any]:
        if self.options.get("method") != "lsa":
            raise UsageError("Only a model trained with --method lsa has document vectors.")
        return self._contents.tensors

    def _with(self, **changes: Any) -> model_file.Contents:
        return replace(self._contents, **changes)

    def _as_trained(self) -> "Model":
        """Without the words that were added later, which the raw matrices lack."""
        old = self._contents
        if (size := len(old.tensors.get("inputs", old.keys))) == len(self):
            return self
        first = self._with(
            keys=old.keys[:size], counts=old.counts[:size], vectors=old.vectors[:size]
        )
        return Model(first, self._function)

    def _tokens(
        self,
        source: "Source",
        options: Options,
        progress: Progress | None = None,
        whole: bool = False,
        function: Function | None = None,
    ) -> "Corpus":
        """New text, cut as this model's was. Without a tokenizer, it is split at white space."""
        from .corpus.encoder import encode_like

        folding = replace(self._folding, function=function or self._function)
        return encode_like(folding, source, options, progress or Progress(), whole)

    def _encode(
        self,
        source: "Source",
        whole: bool = False,
        function: Function | None = None,
        **reading: Any,
    ) -> "Corpus":
        """New text under this model's vocabulary."""
        text = self._tokens(source, self._reading(**reading), None, whole, function)
        rows = (self._meant(key) for key in text.keys)
        return text.under(self._keys, np.array([-1 if r is None else r for r in rows], np.int32))

    def _reading(self, **given: Any) -> Options:
        """The options for reading new text."""
        return self._settings(**dict.fromkeys(OF_ONE_RUN) | given)

    def _settings(self, **changes: Any) -> Options:
        return resolve({**self._contents.record["options"], **changes})

    @cached_property
    def _folding(self) -> Folding:
        return Folding.stored(self._contents.record["tokenizer"])

    def _spelt(self, word: str) -> Floats | None:
        return from_ngrams(self._fold(word), self._contents.tensors)

    def _fold(self, word: str) -> str:
        return self._folding.fold(word)


def _warn_of_empty(corpus: "Corpus") -> None:
    if unknown := int((corpus.documents[1:] == corpus.documents[:-1]).sum()):
        warn(f"The vector is zero for {counted(unknown, 'document')} with no known word.")


def load(path: str | os.PathLike[str], *, mmap: bool = False) -> Model:
    """Open a saved model, or vectors in word2vec, fastText, GloVe, CSV or projector format.

    With `mmap` a model opens at once, and its file must stay in place.
    """
    contents = imports.read(Path(path), mmap=mmap)
    tokenizer = contents.record["tokenizer"]
    if tokenizer and (tokenizer["name"] not in NAMES or tokenizer["rules"] > RULES):
        raise RobustgramError(f"{path} uses a later release's tokenizer. Upgrade robustgram.")
    return Model(contents)
