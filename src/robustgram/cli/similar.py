"""The command `similar`, which `analogy` calls too."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..runtime.errors import warn
from .output import Output
from .parameters import Csv, Json, ModelFile, Raw, Top

if TYPE_CHECKING:
    from ..model.vectors import Term


def similar(
    model: ModelFile,
    words: Annotated[
        list[str], typer.Argument(metavar="WORD", help="Several words are added together.")
    ],
    minus: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="A word to subtract. May be repeated.")
    ] = None,
    top: Top = 10,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
) -> None:
    """List a word's nearest neighbours. One that was never seen is placed by its spelling."""
    from ..model.model import load_mapped
    from ..model.vectors import vocabulary_of

    printer = Output(as_json, as_csv, raw)
    vectors = load_mapped(model)
    vocabulary = vocabulary_of(vectors)

    def query_term(word: str) -> "Term":
        """The word's key if the model has it, or else a vector that is made from its spelling."""
        key = vocabulary.key_for(word)
        if key in vectors:
            return key
        # Only our own models have options. The first load checked just their words and vectors for
        # damage, so load them again to check the vectors of n-grams, which spelling needs.
        if vectors.options:
            load_mapped(model, whole=True)
        vector = vectors.get_vector(key, norm=True)
        warn(
            f"{word!r} is not in the vocabulary, so its vector is made from its spelling. "
            + vocabulary.advice(key)
        )
        return vector

    neighbours = vectors.most_similar(
        positive=map(query_term, words), negative=map(query_term, minus or []), topn=top
    )
    printer.show(["word", "similarity"], neighbours)
