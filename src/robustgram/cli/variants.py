"""The command `variants`, which lists likely spelling variants or saves them for --replace."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import CONCORDANCE_OPTIONS
from ..runtime.errors import counted
from .analysis_flags import SHOWN_WORDS, Top
from .layout import print_footnotes, print_paragraph
from .output import Output
from .parameters import (
    CorpusFiles,
    Csv,
    HelpAll,
    Json,
    Quiet,
    Raw,
    Words,
    with_options,
    words_or_file,
)

if TYPE_CHECKING:
    from ..analysis.results.variants import Variants

_EVIDENCE = (
    "A word and its variant are spelt almost alike and stand between the same words, and the texts "
    "that use the variant make the same change of letters in other words too."
)
_CAUTION = (
    "These are suggestions, and some are different words. Read a few passages of a variant with "
    "robustgram concordance before you count it. Many variants are missed, above all rare ones."
)
_NONE_FOUND = (
    "No likely spelling variants were found. There may still be some, since a variant is found "
    "only if several documents use it and make the same change of letters in other words too. To "
    'look for one yourself, give robustgram concordance a pattern such as "fre*heit".'
)


@with_options(CONCORDANCE_OPTIONS)
def variants(
    corpus: CorpusFiles,
    words: Words = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Save all the suggestions in this file, which you can edit and then give as "
            "--replace.",
        ),
    ] = None,
    top: Top = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """List the words that the texts spell in more than one way, such as freiheit and freyheit."""
    from ..analysis.questions.variants import variants
    from ..analysis.results.variants import Variant
    from ..runtime.progress import Progress

    printer = Output(as_json, as_csv, raw)
    found = variants(corpus, words_or_file(words), output=output, **options)
    if top is None and printer.for_people and not words:
        top = SHOWN_WORDS
    rows = _of_first_words(found, top)

    if not printer.for_people:
        columns = [column.name for column in fields(Variant)]
        printer.show(columns, [list(row.values()) for row in rows])
    elif rows:
        printer.show_dicts(rows)
        print()
        print_footnotes(_EVIDENCE, _CAUTION)
    else:
        print_paragraph(_NONE_FOUND)

    if found:
        summary = f"robustgram found {counted(len(found), 'likely variant')}."
        if len(rows) < len(found):
            summary += f" It shows {len(rows):,} of them."
        if output:
            summary += f" All the suggestions are saved in {output}."
        Progress(not quiet).say(summary)


def _of_first_words(found: "Variants", top: int | None) -> list[dict[str, Any]]:
    """The rows of the first `top` words, or of all."""
    first_words = set(list(dict.fromkeys(row.word for row in found))[:top])
    return [row for row in found.to_dicts() if row["word"] in first_words]
