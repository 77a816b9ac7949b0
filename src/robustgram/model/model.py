"""The public model: vectors, with the tokenizer and options that made them."""

import copy
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..formats import destination, exports, imports, migrations, model_file, output_kinds
from ..formats.model_file import Contents
from ..options import OF_ONE_RUN, Options, resolve
from ..runtime.arrays import Floats, Key, unit
from ..runtime.errors import UsageError, counted, extra, warn
from ..text.word_rules import Function
from .added_words import with_vectors, without_added
from .gensim_api import KeyedVectors, known_keys
from .unseen_words import from_ngrams, has_ngrams
from .vectors import best_words, listed, vocabulary_of

if TYPE_CHECKING:  # these load Numba
    from ..corpus.encoded import Corpus
    from ..corpus.sources import Source

OWN_TOKENIZER = "<your function>"  # stands for it in the options


class Model(KeyedVectors):
    """Word vectors. Get one from `robustgram.train` or `robustgram.load`.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> "Cat" in model, len(model), model.vector_size
    (True, 10, 8)
    >>> sorted(word for word, cosine in model.most_similar("cat", topn=4))
    ['a', 'chased', 'mouse', 'the']
    >>> model.encode(["a cat", "the king"]).shape
    (2, 8)
    """

    __module__ = "robustgram"  # so that pickles hold the public name

    def __init__(self, contents: Contents, function: Function | None = None) -> None:
        self._hold(contents, function)

    def _hold(self, contents: Contents, function: Function | None) -> None:
        stored_rules = migrations.word_rules(contents.record["tokenizer"], "The model")
        rules = replace(stored_rules, function=function)
        super().__init__(
            Vocabulary(contents.keys, contents.counts, rules, contents.vectors), contents.vectors
        )
        self._contents = contents

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'word')}, {counted(self.vector_size, 'dimension')}"
        return f"<robustgram.Model: {self.options.get('method', 'imported')}, {size}>"

    def __getstate__(self) -> dict[str, Any]:
        return dict(vars(self._contents))  # a user's tokenizer is left out, as in a file

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._hold(Contents(**state), None)

    @property
    def wv(self) -> Self:
        """The model itself, for code written for gensim."""
        return self

    @property
    def options(self) -> dict[str, Any]:
        """The values that training used. `train(corpus, **model.options)` repeats it.

        A function or a `Model` that was given is not stored, so `train` asks for it again.
        """
        return migrations.options(self._recorded_options())

    def _recorded_options(self) -> dict[str, Any]:
        options: dict[str, Any] = copy.deepcopy(self._contents.record["options"])
        if vocabulary_of(self).word_rules.name == "custom":
            options["tokenizer"] = OWN_TOKENIZER
        return options

    @property
    def history(self) -> list[float | None]:
        """Each epoch's mean loss for one prediction, or None where it had none."""
        return list(self._contents.record["losses"])

    def info(self) -> dict[str, Any]:
        """The model's size, corpus, tokenizer, options and losses, as plain data."""
        record = copy.deepcopy(self._contents.record) | {"options": self._recorded_options()}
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
        rules = vocabulary_of(self).word_rules
        exports.write(Path(path), self.index_to_key, self.vectors, rules, format, raw)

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
        if fvocab:
            destination.require_distinct({"fname": Path(fname), "fvocab": Path(fvocab)})
            destination.check(Path(fvocab), output_kinds.WORDS)
        self.export(fname, "word2vec-binary" if binary else "word2vec" if write_header else "glove")
        if fvocab:
            words = exports.fitted(Path(fvocab), self.index_to_key)
            rows = zip(words, self._contents.counts, strict=True)
            lines = (f"{word} {n}\n".encode() for word, n in rows)
            exports.write_lines(Path(fvocab), lines, output_kinds.WORDS)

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

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """A word's vector, of length 1 with `norm`. An unseen word may get one by spelling."""
        if isinstance(key, str) and key not in self:
            word = vocabulary_of(self).word_rules.normalise(key)
            if (spelt := from_ngrams([word], self._contents.tensors).get(word)) is not None:
                return unit(spelt) if norm else spelt
        return super().get_vector(key, norm)

    def get_vecattr(self, key: Key, attr: str) -> int:
        """A word's "count". It is 0 for imported and added words."""
        if attr != "count":
            raise UsageError(f"Words have no {attr!r} here, only a 'count'.")
        return int(self._contents.counts[vocabulary_of(self).row(key)])

    def add_vectors(
        self, keys: Key | Sequence[Key], weights: Any, *, replace: bool = False
    ) -> None:
        """Add words in place. One that is there already keeps its vector, unless `replace`."""
        grown = with_vectors(self._contents, listed(keys), weights, replace)
        self._hold(grown, vocabulary_of(self).word_rules.function)

    def predict_output_word(
        self, context_words_list: Sequence[Key], topn: int = 10
    ) -> list[tuple[Key, float]] | None:
        """The likeliest centre words by gensim's softmax. None if no context word is known."""
        if self.options.get("loss") not in ("negative", "softmax"):
            raise UsageError("Only rg, sg and cbow predict words, with --loss negative or softmax.")
        model, tensors = as_trained(self), self._contents.tensors
        if not (
            rows := [vocabulary_of(model).row(w) for w in known_keys(model, context_words_list)]
        ):
            return None
        scores = tensors["outputs"] @ tensors["inputs"][rows].mean(axis=0)
        chances = np.exp(scores - scores.max())
        return best_words(self.index_to_key, chances / chances.sum(), topn)

    def encode(
        self,
        texts: "str | Iterable[Any]",
        *,
        smoothing: float | Literal["auto"] | None = 1e-3,
        tokenizer: Function | None = None,
        unseen: bool = False,
    ) -> Floats:
        """A row for each text or token list, or one vector for a lone string.

        It is the mean of the known words' vectors, each weighted by a / (a + the word's share of
        the corpus), where a is `smoothing`. With None they all weigh the same. "auto" suits a
        classifier: a follows each text's length, and rows have one length. With `unseen`, words
        that the model lacks count too, by their spelling.
        """
        from . import new_text, text_vectors

        text_vectors.check(smoothing)
        items = [texts] if isinstance(texts, str) else texts
        # As an iterator, since a text that happens to name a file is still a text.
        source = iter(items) if isinstance(items, Sequence) else items
        reading = source, reading_options(self), None, True, tokenizer
        text = new_text.all_tokens(vocabulary_of(self), *reading)
        model = with_unseen(self, text.keys) if unseen else self
        corpus = new_text.known(vocabulary := vocabulary_of(model), text)
        _warn_of_empty(corpus)
        rows = text_vectors.weighted_means(corpus, model.vectors, vocabulary.counts, smoothing)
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
        from ..methods.lsa import fold_in
        from .new_text import known_tokens

        tensors, whole = self._lsa_tensors(), not isinstance(documents, str | os.PathLike)
        reading = reading_options(self, encoding=encoding)
        corpus = known_tokens(vocabulary_of(as_trained(self)), documents, reading, whole=whole)
        _warn_of_empty(corpus)
        return fold_in(corpus, tensors, resolve(stored_options(self)))

    def _lsa_tensors(self) -> dict[str, Any]:
        if self.options.get("method") != "lsa":
            raise UsageError("Only a model trained with --method lsa has document vectors.")
        return self._contents.tensors


def contents_of(model: Model) -> Contents:
    """All that a model's file holds. It is no attribute, since it is not public."""
    return model._contents  # noqa: SLF001 (the class is in this file)


def changed(model: Model, **contents: Any) -> Model:
    """A model with some of this one's contents replaced, and the same tokenizer."""
    function = vocabulary_of(model).word_rules.function
    return Model(replace(contents_of(model), **contents), function)


def as_trained(model: Model) -> Model:
    """The model without the words of `add_vectors`, which its trained matrices lack."""
    trained = without_added(contents_of(model))
    return model if trained is contents_of(model) else changed(model, **vars(trained))


def with_unseen(model: Model, words: Iterable[Key]) -> Model:
    """A model that also has those of these words that their spelling gives a vector."""
    vocabulary, contents = vocabulary_of(model), contents_of(model)
    if not has_ngrams(contents.tensors):
        raise UsageError(
            "This model has no n-grams, so it cannot place unseen words. Leave out --unseen, or "
            "train Robust Gram with --spelling above 0."
        )
    lacking = [word for word in words if isinstance(word, str) and word not in model]
    folded = dict.fromkeys(map(vocabulary.word_rules.normalise, lacking))
    spelt = from_ngrams(list(folded), contents.tensors)
    if not spelt:
        return model
    return changed(model, **vars(with_vectors(contents, [*spelt], [*spelt.values()], False)))


def stored_options(model: Model) -> dict[str, Any]:
    """The model's options with no stand-in for a tokenizer function, as `resolve` needs them."""
    stored = contents_of(model).record["options"]
    version = vocabulary_of(model).word_rules.version
    return migrations.options({"rules": version, **migrations.unrecorded_options(stored), **stored})


def reading_options(model: Model, **given: Any) -> Options:
    """The options for reading new text as the model's own was read, apart from those given."""
    return resolve(stored_options(model) | dict.fromkeys(OF_ONE_RUN) | given)


def _warn_of_empty(corpus: "Corpus") -> None:
    if unknown := int((corpus.documents[1:] == corpus.documents[:-1]).sum()):
        warn(f"The vector is zero for {counted(unknown, 'document')} with no known word.")


def load(path: str | os.PathLike[str], *, mmap: bool = False) -> Model:
    """Open a saved model, or vectors in word2vec, fastText, GloVe, CSV or projector format.

    With `mmap` a model opens at once, its numbers are not checked for damage, and its file must
    stay in place.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> model.save(folder / "my.model")
    >>> robustgram.load(folder / "my.model")
    <robustgram.Model: rg, 10 words, 8 dimensions>
    """
    return _opened(path, mmap, model_file.WORDS if mmap else None)


def load_mapped(path: str | os.PathLike[str], *, whole: bool = False) -> Model:
    """Map a model, and check what queries use against its checksums, or with `whole` all of it."""
    return _opened(path, True, None if whole else (*model_file.WORDS, "vectors"))


def _opened(path: str | os.PathLike[str], mmap: bool, checked: Sequence[str] | None) -> Model:
    contents = imports.read(Path(path), mmap=mmap, checked=checked)
    migrations.word_rules(contents.record["tokenizer"], path)  # so that an error names the file
    return Model(contents)
