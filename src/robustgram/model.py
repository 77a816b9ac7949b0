"""The public model: vectors, with the tokenizer and options that made them."""

import copy
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .arrays import Floats
from .errors import RobustgramError, UsageError, counted, warn
from .formats import model_file, word2vec
from .options import Options, resolve
from .spelling import from_ngrams
from .text.tokenizer import RULES, TOKENIZERS
from .vectors import Vectors

if TYPE_CHECKING:  # these load Numba
    from .corpus.encoded import Corpus
    from .corpus.sources import Source


class Model(Vectors):
    """Word vectors. Get one from `robustgram.train` or `robustgram.load`."""

    def __init__(self, contents: model_file.Contents) -> None:
        super().__init__(contents.keys, contents.vectors)
        self._contents = contents

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'word')}, {counted(self.vector_size, 'dimension')}"
        return f"<robustgram.Model: {self.options['method']}, {size}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._contents,)  # so that a copy's vectors are read-only too

    @property
    def wv(self) -> Self:
        """The model itself, for code written for gensim."""
        return self

    @property
    def options(self) -> dict[str, Any]:
        """The values that training used. `train(corpus, **model.options)` repeats it."""
        return dict(self._contents.record["options"])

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

    def export(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the vectors as `word2vec` text, or as `word2vec-binary`, the default for .bin."""
        word2vec.write(Path(path), self.index_to_key, self.vectors, format)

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

        tensors = self._lsa_tensors()
        corpus = self._encode(
            documents, encoding, whole=not isinstance(documents, str | os.PathLike)
        )
        if unknown := int((corpus.documents[1:] == corpus.documents[:-1]).sum()):
            warn(f"The vector is zero for {counted(unknown, 'document')} with no known word.")
        return fold_in(corpus, tensors, self._settings())

    def _lsa_tensors(self) -> dict[str, Any]:
        if self.options["method"] != "lsa":
            raise UsageError("Only a model trained with --method lsa has document vectors.")
        return self._contents.tensors

    def _encode(self, source: "Source", encoding: str, whole: bool = False) -> "Corpus":
        """New text under this model's vocabulary. Token lists' models split it at white space."""
        from .corpus.encoded import encode_for

        tokenizer = self._contents.record["tokenizer"] or {"name": "whitespace"}
        options = self._settings(
            tokenizer=tokenizer["name"], encoding=encoding, skip_bad_bytes=False
        )
        return encode_for(self.index_to_key, self._meant, source, options, whole)

    def _settings(self, **changes: Any) -> Options:
        return resolve({**self.options, **changes})

    def _spelt(self, word: str) -> Floats | None:
        return from_ngrams(self._fold(word), self._contents.tensors)

    def _fold(self, word: str) -> str:
        tokenizer = self._contents.record["tokenizer"]
        return TOKENIZERS[tokenizer["name"]].fold(word) if tokenizer else word


def load(path: str | os.PathLike[str], *, mmap: bool = False) -> Model:
    """Open a saved model. With `mmap` it opens at once, and its file must stay in place."""
    contents = model_file.read(Path(path), mmap=mmap)
    tokenizer = contents.record["tokenizer"]
    if tokenizer and (tokenizer["name"] not in TOKENIZERS or tokenizer["rules"] > RULES):
        raise RobustgramError(f"{path} uses a later release's tokenizer. Upgrade robustgram.")
    return Model(contents)
