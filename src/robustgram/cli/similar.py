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
        if vectors.options:  # the model is one of ours, and its n-grams have not been checked yet
            load_mapped(model, whole=True)
        vector = vectors.get_vector(key, norm=True)
        warn(
            f"{word!r} is not in the vocabulary, so its vector is made from its spelling. "
            + vocabulary.advice(key)
        )
        return vector

    neighbours = vectors.most_similar(map(query_term, words), map(query_term, minus or []), top)
    printer.show(["word", "similarity"], neighbours)
