"""The public model: vectors, with the tokenizer and options that made them.

A model's `Contents` are all that its file holds. Besides the words, their counts and their vectors,
these are the *tensors*, which are the arrays that training left, by name, and the *record*, which
is a dictionary of the options, the tokenizer, the losses and facts about the corpus.
"""

import copy
import os
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from ..corpus.vocabulary import Vocabulary
from ..formats import destination, exports, imports, migrations, model_file, output_kinds
from ..formats.model_file import Contents
from ..options import NOT_INHERITED_OPTIONS, Options, resolve
from ..runtime.arrays import Floats, Key, read_only, unit
from ..runtime.errors import UsageError, counted, import_extra, warn
from ..text.word_rules import TokenizerFunction
from .added_words import with_added_words, without_added_words
from .gensim_api import KeyedVectors, known_keys
from .unseen_words import has_ngrams, vectors_from_ngrams
from .vectors import as_term_list, best_words, vocabulary_of

if TYPE_CHECKING:  # these load Numba
    from ..corpus.encoded import Corpus
    from ..corpus.sources import Source

# This stands for a user's tokenizer function in `Model.options`.
TOKENIZER_PLACEHOLDER = "<your function>"


class Model(KeyedVectors):
    """A vector for each word of a vocabulary, with the options that made the vectors.

    Get a model from `robustgram.train` or `robustgram.load`. `model["cat"]` is a word's vector,
    `most_similar` lists its neighbours, `similarity` compares two words, and `encode` gives vectors
    for whole texts. The methods have the same names as those of gensim's `KeyedVectors`.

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

    def __init__(self, contents: Contents, function: TokenizerFunction | None = None) -> None:
        self._set_contents(contents, function)

    def _set_contents(self, contents: Contents, function: TokenizerFunction | None) -> None:
        """Make this the model of these contents. `function` is the user's tokenizer, if any."""
        stored_rules = migrations.word_rules(contents.record["tokenizer"], owner="The model")
        word_rules = replace(stored_rules, function=function)
        vocabulary = Vocabulary(contents.keys, contents.counts, word_rules, contents.vectors)
        super().__init__(vocabulary, contents.vectors)
        self._contents = contents

    def __repr__(self) -> str:
        method = self.options.get("method", "imported")
        size = f"{counted(len(self), 'word')}, {counted(self.vector_size, 'dimension')}"
        return f"<robustgram.Model: {method}, {size}>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds what a model's file does, so a user's tokenizer function is left out."""
        return {field.name: getattr(self._contents, field.name) for field in fields(Contents)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._set_contents(Contents(**state), function=None)

    @property
    def wv(self) -> Self:
        """The model itself, for code written for gensim."""
        return self

    @property
    def options(self) -> dict[str, Any]:
        """The options that the model was trained with, including those that were chosen for it.

        `train(corpus, **model.options)` repeats the training. If you gave a function as `tokenizer`
        or a `Model` as `init`, that is not stored, and `train` asks you to give it again.
        """
        return migrations.options(self._recorded_options())

    def _recorded_options(self) -> dict[str, Any]:
        """A copy of the options in the record, with a stand-in for any tokenizer function."""
        options: dict[str, Any] = copy.deepcopy(self._contents.record["options"])
        if vocabulary_of(self).word_rules.name == "custom":
            options["tokenizer"] = TOKENIZER_PLACEHOLDER
        return options

    @property
    def history(self) -> list[float | None]:
        """The loss in each epoch of training, which is the mean error of one prediction.

        The loss should fall as training goes on. It is None for an epoch that made no prediction.
        """
        return list(self._contents.record["losses"])

    def info(self) -> dict[str, Any]:
        """Return a dictionary of the model's size, corpus, tokenizer, options and losses.

        With `lemmas`, `info()["tokenizer"]["lemmas"]["forms"]` has the forms of each lemma.
        """
        record = copy.deepcopy(self._contents.record)
        word_rules = vocabulary_of(self).word_rules
        if word_rules.lemmas:  # the record has the table in a packed form
            record["tokenizer"]["lemmas"] = word_rules.describe_lemmas()
        record["options"] = self._recorded_options()
        return {"words": len(self), "dimensions": self.vector_size, **record}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the model as one file, which `robustgram.load` opens.

        If an earlier model is at `path`, it is replaced only once the new file is complete.
        """
        model_file.write(Path(path), self._contents)

    def export(
        self, path: str | os.PathLike[str], format: str | None = None, *, raw: bool = False
    ) -> None:
        """Write the vectors in a format that other tools can read.

        `format` is "word2vec", "word2vec-binary", "glove", "csv", "projector" or "model2vec". By
        default, a `path` that ends in .bin gives word2vec-binary, .csv gives csv, .tsv gives
        projector, and any other gives word2vec.

        In CSV, a word such as =1+1 is marked as text, so that a spreadsheet will not run it as a
        formula. With `raw`, such words are written as they are.
        """
        word_rules = vocabulary_of(self).word_rules
        exports.write(Path(path), self.index_to_key, self.vectors, word_rules, format, raw)

    def save_word2vec_format(
        self,
        fname: str | os.PathLike[str],
        fvocab: str | os.PathLike[str] | None = None,
        binary: bool = False,
        *,
        write_header: bool = True,
    ) -> None:
        """Write the vectors as gensim's method does. The file `fvocab` gets the words' counts."""
        if binary and not write_header:
            raise UsageError("The binary format needs its header. Leave out write_header.")
        if fvocab:
            destination.require_distinct({"fname": Path(fname), "fvocab": Path(fvocab)})
            destination.check(Path(fvocab), output_kinds.WORDS)
        if binary:
            self.export(fname, "word2vec-binary")
        elif write_header:
            self.export(fname, "word2vec")
        else:
            self.export(fname, "glove")
        if fvocab:
            self._write_counts(Path(fvocab))

    def _write_counts(self, path: Path) -> None:
        words = exports.writable_words(path, self.index_to_key)
        words_and_counts = zip(words, self._contents.counts, strict=True)
        lines = (f"{word} {count}\n".encode() for word, count in words_and_counts)
        exports.write_lines(path, lines, output_kinds.WORDS)

    def to_gensim(self) -> Any:
        """Return a copy of the words, vectors and counts as gensim's `KeyedVectors`."""
        gensim_models = import_extra("gensim.models", "gensim", "gensim's objects")
        keyed_vectors = gensim_models.KeyedVectors(self.vector_size)
        keyed_vectors.add_vectors(self.index_to_key, self.vectors)
        keyed_vectors.expandos["count"] = self._contents.counts.copy()
        return keyed_vectors

    def to_pandas(self) -> Any:
        """Return a copy of the vectors as a pandas `DataFrame`, with a row for each word."""
        pandas = import_extra("pandas", "tables", "Data frames")
        return pandas.DataFrame(self.vectors.copy(), pandas.Index(self.index_to_key, name="word"))

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        """Return a word's vector (dim,). With `norm`, the vector is scaled to length 1.

        If the model was trained with `spelling` above 0, a word that it lacks gets a vector that is
        guessed from its spelling.
        """
        if isinstance(key, str) and key not in self:
            word = vocabulary_of(self).word_rules.normalise(key)
            vector = vectors_from_ngrams([word], self._contents.tensors).get(word)
            if vector is not None:
                return unit(vector) if norm else vector
        return super().get_vector(key, norm)

    def get_vecattr(self, key: Key, attr: str) -> int:
        """Return how often a word occurred in training. `attr` must be "count".

        The count is 0 for a word that came from another tool's file or from `add_vectors`.
        """
        if attr != "count":
            raise UsageError(
                f"Words have no {attr!r} in this model. The only attribute that get_vecattr gives "
                "is 'count'."
            )
        return int(self._contents.counts[vocabulary_of(self).word_id(key)])

    def add_vectors(
        self, keys: Key | Sequence[Key], weights: Any, *, replace: bool = False
    ) -> None:
        """Add words to this model, with their vectors as `weights` (n_keys, dim).

        A word that is there already keeps its vector, unless `replace`.
        """
        contents = with_added_words(self._contents, as_term_list(keys), weights, overwrite=replace)
        self._set_contents(contents, vocabulary_of(self).word_rules.function)

    def predict_output_word(
        self, context_words_list: Sequence[Key], topn: int = 10
    ) -> list[tuple[Key, float]] | None:
        """Return the `topn` words that are likeliest amid these words, with their probabilities.

        The probabilities are computed as in gensim, by a softmax over the vocabulary. If the model
        has none of the context words, the result is None.
        """
        if self.options.get("loss") not in ("negative", "softmax"):
            raise UsageError(
                "This model cannot predict words. Only rg, sg and cbow predict words, with --loss "
                "negative or softmax. To find related words in this model, use most_similar."
            )
        trained = model_without_added_words(self)
        context_words = known_keys(trained, context_words_list)
        if not context_words:
            return None
        context_ids = [vocabulary_of(trained).word_id(word) for word in context_words]
        tensors = self._contents.tensors
        scores = tensors["outputs"] @ tensors["inputs"][context_ids].mean(axis=0)
        exponentials = np.exp(scores - scores.max())
        return best_words(self.index_to_key, exponentials / exponentials.sum(), topn)

    def encode(
        self,
        texts: "str | Iterable[Any]",
        *,
        smoothing: float | Literal["auto"] | None = 1e-3,
        tokenizer: TokenizerFunction | None = None,
        unseen: bool = False,
    ) -> Floats:
        """The vectors (n_texts, dim) of texts or token lists, or one vector (dim,) for a string.

        A text's vector is the mean of its known words' vectors, in which frequent words weigh less.
        A word's weight is `smoothing` / (`smoothing` + the word's share of the corpus). With None,
        all words weigh the same. "auto" suits a classifier: the smoothing is then one over each
        text's number of known words, and all the vectors are scaled to the same length.

        With `unseen`, words that the model lacks are included, with vectors from their spelling.
        """
        from . import new_text, text_vectors

        text_vectors.check_smoothing(smoothing)
        source = [texts] if isinstance(texts, str) else texts
        if isinstance(source, Sequence):
            source = iter(source)  # or a text that happens to name a file would be taken for it
        text = new_text.all_tokens(
            vocabulary_of(self), source, reading_options(self), whole=True, function=tokenizer
        )
        model = with_unseen(self, text.keys) if unseen else self
        vocabulary = vocabulary_of(model)
        corpus = new_text.keep_known_words(vocabulary, text)
        _warn_of_empty_documents(corpus)
        vectors = text_vectors.weighted_means(corpus, model.vectors, vocabulary.counts, smoothing)
        return vectors[0] if isinstance(texts, str) else vectors

    @property
    def document_vectors(self) -> Floats:
        """For LSA: the read-only vectors (n_documents, dim) of the corpus's documents, in order."""
        documents: Floats = self._lsa_tensors()["documents"]
        return read_only(documents)

    def fold_in(self, documents: "Source", *, encoding: str = "utf-8") -> Floats:
        """For LSA: vectors (n_documents, dim) like `document_vectors`, for new documents.

        The documents are given as a corpus is. Each item of a list is one document. A document
        with no known word gets a zero vector.
        """
        from ..methods.lsa import fold_in
        from .new_text import known_tokens

        tensors = self._lsa_tensors()
        is_path = isinstance(documents, str | os.PathLike)
        options = reading_options(self, encoding=encoding)
        vocabulary = vocabulary_of(model_without_added_words(self))
        corpus = known_tokens(vocabulary, documents, options, whole=not is_path)
        _warn_of_empty_documents(corpus)
        return fold_in(corpus, tensors, resolve(stored_options(self)))

    def _lsa_tensors(self) -> dict[str, Any]:
        if self.options.get("method") != "lsa":
            raise UsageError(
                "Only a model trained with --method lsa has document vectors. To get vectors for "
                "texts from this model, use model.encode."
            )
        return self._contents.tensors


def contents_of(model: Model) -> Contents:
    """All that a model's file holds. This is a function, since attributes would be public."""
    return model._contents  # noqa: SLF001 (the class is in this file)


def _with_contents(model: Model, contents: Contents) -> Model:
    """A model of other contents, with any tokenizer function of this one."""
    return Model(contents, vocabulary_of(model).word_rules.function)


def with_replaced_contents(model: Model, **contents: Any) -> Model:
    """A model with some fields of this one's `Contents` replaced, and the same tokenizer."""
    return _with_contents(model, replace(contents_of(model), **contents))


def model_without_added_words(model: Model) -> Model:
    """The model without the words of `add_vectors`, which its trained matrices lack."""
    contents = contents_of(model)
    trained_contents = without_added_words(contents)
    if trained_contents is contents:
        return model
    return _with_contents(model, trained_contents)


def with_unseen(model: Model, words: Iterable[Key]) -> Model:
    """The model with each of these words added that it lacks, and whose spelling gives a vector."""
    contents = contents_of(model)
    if not has_ngrams(contents.tensors):
        raise UsageError(
            "This model has no n-grams, which are vectors for parts of words, so it cannot place "
            "unseen words by their spelling. Leave out --unseen, or train Robust Gram with "
            "--spelling above 0."
        )
    unseen_words = [word for word in words if isinstance(word, str) and word not in model]
    normalise = vocabulary_of(model).word_rules.normalise
    distinct_words = list(dict.fromkeys(map(normalise, unseen_words)))
    vector_by_word = vectors_from_ngrams(distinct_words, contents.tensors)
    if not vector_by_word:
        return model
    extended_contents = with_added_words(
        contents, list(vector_by_word), list(vector_by_word.values()), overwrite=False
    )
    return _with_contents(model, extended_contents)


def stored_options(model: Model) -> dict[str, Any]:
    """The model's options with no stand-in for a tokenizer function, as `resolve` needs them."""
    recorded = contents_of(model).record["options"]
    version = vocabulary_of(model).word_rules.version
    unrecorded = {"rules": version, **migrations.unrecorded_options(recorded)}
    return migrations.options(unrecorded | recorded)


def reading_options(model: Model, **given: Any) -> Options:
    """The options for reading new text as the model's training text was, apart from those given."""
    options = stored_options(model)
    for name in NOT_INHERITED_OPTIONS:
        options[name] = None  # which stands for the default
    return resolve(options | given)


def _warn_of_empty_documents(corpus: "Corpus") -> None:
    n_empty = int(np.count_nonzero(corpus.documents[1:] == corpus.documents[:-1]))
    if n_empty:
        warn(
            f"The vector is zero for {counted(n_empty, 'document')} with no known word. Such a "
            "vector says nothing about its text, so leave it out of any comparison."
        )


def load(path: str | os.PathLike[str], *, mmap: bool = False) -> Model:
    """Open a saved model, or another tool's file of word vectors, and return a `Model`.

    The other tool's file may be in word2vec, fastText, GloVe, CSV or projector format.

    With `mmap`, the vectors are read from the disk only as they are needed, so even a large model
    opens at once. They are then not checked for damage, and the file must stay in place while you
    use the model.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> model.save(folder / "my.model")
    >>> robustgram.load(folder / "my.model")
    <robustgram.Model: rg, 10 words, 8 dimensions>
    """
    checked = model_file.VOCABULARY_TENSORS if mmap else None
    return _open_model(path, mmap=mmap, checked=checked)


def load_mapped(path: str | os.PathLike[str], *, whole: bool = False) -> Model:
    """Map a model, and check the tensors that queries use for damage, or with `whole` all."""
    checked = None if whole else (*model_file.VOCABULARY_TENSORS, "vectors")
    return _open_model(path, mmap=True, checked=checked)


def _open_model(path: str | os.PathLike[str], mmap: bool, checked: Sequence[str] | None) -> Model:
    """Open a model. The tensors that `checked` names are checked for damage, or with None all."""
    contents = imports.read(Path(path), mmap=mmap, checked=checked)
    # `Model` would refuse a later release's tokenizer too, but its error could not name the file.
    migrations.word_rules(contents.record["tokenizer"], path)
    return Model(contents)
