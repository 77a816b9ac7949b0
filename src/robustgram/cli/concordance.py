"""The command `concordance`, and its aligned passages for people."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from rich.cells import cell_len

from ..options import CONCORDANCE_OPTIONS
from ..runtime.errors import counted, list_some, warn
from ..text.tables import plain
from .analysis_flags import By, KindLabels, Side, Step
from .layout import WIDTH, print_line, print_paragraph
from .output import Output
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options

if TYPE_CHECKING:
    from ..analysis.results.passages import Passage, Passages

_INDENT = "  "  # of a passage, under its place
_WIDTH_FOR_PROGRAMS = 50  # characters on each side of the word, in JSON and CSV
_LEAST_WIDTH = 30
_MOST_EMPTY_GROUPS = 30  # that are named


@with_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: CorpusFiles,
    word: Annotated[
        str,
        typer.Argument(
            metavar="WORD",
            help='The word to look for. It may be a phrase such as "free trade", a set such as '
            '"colour|color", or a pattern such as "boil*".',
        ),
    ],
    near: Annotated[
        str | None,
        typer.Option(metavar="WORD", help="Show only the passages that also have this word."),
    ] = None,
    window: Annotated[
        int, typer.Option(min=1, help="How many words away the word of --near may stand.")
    ] = 10,
    side: Side = "both",
    width: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="How many characters to show on each side of the word. By default a passage fills "
            f"one line, and has {_WIDTH_FOR_PROGRAMS} on each side with --json and --csv.",
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Show only this many passages, or this many of each group. They are taken evenly "
            "from the whole corpus.",
        ),
    ] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Show this column beside each passage's place. You may repeat this flag. The "
            "columns of --by and --where are shown anyway, and --json and --csv have all columns.",
        ),
    ] = None,
    by: By = None,
    step: Step = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Show the passages in which a word occurs, as they were written."""
    from ..analysis.questions.concordance import concordance
    from ..runtime.progress import Progress
    from ..text.selection import column_of

    output = Output(as_json, as_csv, raw)
    if width is None:
        room_on_line = WIDTH - len(_INDENT) - cell_len(word)
        width = max(room_on_line // 2, _LEAST_WIDTH) if output.for_people else _WIDTH_FOR_PROGRAMS
    passages = concordance(
        corpus,
        word,
        near=near,
        window=window,
        side=cast(Any, side),  # `concordance` checks it
        width=width,
        by=by,
        step=step,
        top=top,
        labels=labels,
        **options,
    )
    if output.for_people:
        asked_columns = [by] if by else []
        asked_columns += [column_of(condition) for condition in options.get("where") or []]
        asked_columns += _known_columns(show or [], passages)
        _print_by_group(passages, by, set(map(plain, asked_columns)))
    elif passages:
        output.show_dicts(passages.to_dicts())
    else:  # nothing was found, but a program still needs an empty table
        output.show(["file", "line", "left", "match", "right"], [])

    n_found = sum(passages.totals.values())
    if n_found:
        summary = (
            f"robustgram found {counted(n_found, 'passage')} in {counted(passages.files, 'file')}."
        )
        if len(passages) < n_found:
            summary += f" It shows {len(passages):,} of them."
        Progress(not quiet).say(summary)


def _known_columns(names: list[str], passages: "Passages") -> list[str]:
    """Those of the `names` that some passage has as a column. The user is told of the others."""
    columns = {plain(name): name for passage in passages for name in passage.metadata}
    unknown = [name for name in names if plain(name) not in columns]
    if unknown and passages:
        warn(
            f"These passages have no column {list_some(unknown)}, so --show leaves it out. Their "
            f"columns are {list_some(list(columns.values()))}."
        )
    return [name for name in names if plain(name) in columns]


def _print_by_group(passages: "Passages", by: str | None, shown_columns: set[str]) -> None:
    """Print the passages, under a heading for each group of the column `by`, if there is one."""
    # A passage's span is the name of its group, such as a range of years. It is "" for no group.
    for span, passages_of_group in groupby(passages, lambda passage: passage.span):
        if by:
            group_name = passages.show_span(span) if span else "not given"
            print()
            print_line(f"{by} {group_name}: {counted(passages.totals[span], 'passage')}")
        _print_aligned(list(passages_of_group), shown_columns)
    if passages and passages.empty_groups:
        print()
        print_paragraph(f"There are no passages for {by} {_name_empty_groups(passages)}.")


def _name_empty_groups(passages: "Passages") -> str:
    """The first groups that have no passage, and the number of the rest."""
    names = [passages.show_span(span) for span in passages.empty_groups]
    listing = ", ".join(names[:_MOST_EMPTY_GROUPS])
    if len(names) > _MOST_EMPTY_GROUPS:
        listing += f" and {len(names) - _MOST_EMPTY_GROUPS:,} more"
    return listing


def _print_aligned(passages: list["Passage"], shown_columns: set[str]) -> None:
    """Print each passage under its place and its cells. The matches line up in a column."""
    left_contexts = [_on_one_line(passage.left) for passage in passages]
    widest_left = max(map(cell_len, left_contexts))
    for passage, left in zip(passages, left_contexts, strict=True):
        cells = [
            f"{name}: {_on_one_line(cell)}"
            for name, cell in passage.metadata.items()
            if cell and plain(name) in shown_columns
        ]
        print_line("  ".join([f"{passage.file}:{passage.line}", *cells]))
        padding = " " * (widest_left - cell_len(left))
        print_paragraph(padding + left + _on_one_line(passage.match + passage.right), _INDENT)


def _on_one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")
