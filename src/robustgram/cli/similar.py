"""The command `similar`, which `analogy` calls too."""

from typing import TYPE_CHECKING, Annotated

import typer

from ..runtime.errors import warn
from .layout import print_footnotes
from .output import Output
from .parameters import Csv, Json, ModelFile, Raw, Top

if TYPE_CHECKING:
    from ..model.vectors import Term

_SIMILARITY = (
    "Similarity runs from -1 to 1, and is not a percentage. The higher it is, the more alike the "
    "contexts of the words are. Near 0 they are unrelated."
)
_SEVERAL_WORDS = (
    "The similarity is to the vector that results from adding and subtracting your words. Your "
    "words themselves are never listed."
)


def similar(
    model: ModelFile,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="WORD",
            help="The word whose neighbours you want. If you give several, their vectors are "
            "added, and the neighbours of the sum are listed.",
        ),
    ],
    minus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD",
            help="Subtract this word's vector, to steer the list away from one of a word's senses. "
            "You may repeat this flag.",
        ),
    ] = None,
    top: Top = 10,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
) -> None:
    """List a word's neighbours, which are the words that are used most like it.

    If the model lacks the word, a vector is guessed from its spelling where that is possible.
    """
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
            f"{word!r} is not in the vocabulary, so its vector is made from its spelling. The "
            "neighbours are therefore a guess, and do not show how the texts use the word. "
            + vocabulary.advice(key)
        )
        return vector

    neighbours = vectors.most_similar(
        positive=map(query_term, words), negative=map(query_term, minus or []), topn=top
    )
    printer.show(["word", "similarity"], neighbours)
    if printer.for_people:
        notes = [_SIMILARITY]
        if len(words) > 1 or minus:
            notes.append(_SEVERAL_WORDS)
        print()
        print_footnotes(*notes)
