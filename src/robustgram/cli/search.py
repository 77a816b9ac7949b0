"""The command `search`, and its passages for people."""

from dataclasses import fields
from typing import Annotated, Any

import typer

from .analysis_flags import Pretrained
from .layout import print_footnotes, print_line, print_paragraph
from .output import Output
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options

_INDENT = "  "
_SIMILARITY = (
    "The passages are in order of similarity, which goes by the words that a passage and its "
    "document share with yours, and by how alike their words are used. The nearest passages are "
    "listed even if none is near, so read them to judge. To find passages that say it in other "
    "words, give --other-words."
)


@with_options()
def search(
    corpus: CorpusFiles,
    text: Annotated[
        str,
        typer.Argument(
            metavar="TEXT", help='Some words or a sentence, in quotes, such as "help for the poor".'
        ),
    ],
    top: Annotated[int, typer.Option(min=1, help="How many passages to show.")] = 10,
    other_words: Annotated[
        bool,
        typer.Option(
            "--other-words",
            help="Show only passages that have none of your words, apart from very common ones.",
        ),
    ] = False,
    model: Pretrained = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Find the passages that are nearest in meaning to some words or a sentence."""
    from ..analysis.questions.search.search import search
    from ..analysis.results.matches import Match

    output = Output(as_json, as_csv, raw)
    matches = search(
        corpus, text, top=top, other_words=other_words, model=model, progress=not quiet, **options
    )
    if output.for_people:
        for match in matches:
            shared = ", ".join(map(str, match.shared)) or "none of your words"
            print_line(
                f"{match.file}:{match.line}  similarity {match.similarity:z.2f}, has {shared}"
            )
            print_paragraph(match.passage, _INDENT)
            print()
        print_footnotes(_SIMILARITY)
    elif matches:
        output.show_dicts(matches.to_dicts())
    else:  # nothing was found, but a program still needs an empty table
        output.show([field.name for field in fields(Match) if field.name != "metadata"], [])
