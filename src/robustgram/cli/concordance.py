"""The command `concordance`, and its aligned passages for people."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.cells import cell_len

from ..options import CONCORDANCE_OPTIONS
from ..runtime.errors import counted
from .analysis_flags import KindLabels, Step
from .output import Output, print_line, print_table
from .parameters import CorpusFiles, Csv, HelpAll, Json, Quiet, Raw, with_options

if TYPE_CHECKING:
    from ..analysis.results.passages import Passage, Passages

# These columns of metadata are not printed, since each row already starts with the file's path.
_PATH_COLUMNS = ("file", "folder")
_METADATA_WIDTH = 30  # characters that are shown of each value of metadata


@with_options(CONCORDANCE_OPTIONS)
def concordance(
    corpus: CorpusFiles,
    word: Annotated[
        str, typer.Argument(metavar="WORD", help="A word, a phrase, or a set: 'boil*'.")
    ],
    near: Annotated[
        str | None, typer.Option(metavar="WORD", help="Only where this word is close by.")
    ] = None,
    window: Annotated[int, typer.Option(min=1, help="How close, in words.")] = 10,
    width: Annotated[int, typer.Option(min=1, help="Characters shown on each side.")] = 50,
    top: Annotated[
        int | None, typer.Option(min=1, help="Show only so many, evenly spaced through the corpus.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Split by its values. --top is then of each."),
    ] = None,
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

    output = Output(as_json, as_csv, raw)
    passages = concordance(
        corpus,
        word,
        near=near,
        window=window,
        width=width,
        by=by,
        step=step,
        top=top,
        labels=labels,
        **options,
    )
    if output.for_people:
        _print_by_group(passages, by)
    elif passages:
        output.show_dicts(passages.to_dicts())
    else:  # nothing was found, but a program still needs an empty table
        output.show(["file", "line", "left", "match", "right"], [])

    n_found = sum(passages.totals.values())
    if n_found:
        summary = f"{counted(n_found, 'passage')} in {counted(passages.files, 'file')}."
        if len(passages) < n_found:
            summary += f" {len(passages):,} are shown."
        Progress(not quiet).say(summary)


def _print_by_group(passages: "Passages", by: str | None) -> None:
    """Print the passages, under a heading for each group of the column `by`, if there is one."""
    # A passage's span is the name of its group, such as a range of years. It is "" for no group.
    for span, passages_of_group in groupby(passages, lambda passage: passage.span):
        if by:
            group_name = span if span else "not given"
            print()
            print_line(f"{by} {group_name}: {counted(passages.totals[span], 'passage')}")
        _print_aligned(list(passages_of_group))


def _print_aligned(passages: list["Passage"]) -> None:
    """Print each passage's file and line, text and metadata. The matches line up in a column."""
    left_contexts = [_on_one_line(passage.left) for passage in passages]
    widest_left = max(map(cell_len, left_contexts))
    rows = []
    for passage, left in zip(passages, left_contexts, strict=True):
        padding = " " * (widest_left - cell_len(left))
        text = padding + left + _on_one_line(passage.match + passage.right)
        cells = [
            _on_one_line(cell)[:_METADATA_WIDTH]
            for name, cell in passage.metadata.items()
            if cell and name not in _PATH_COLUMNS
        ]
        rows.append([f"{passage.file}:{passage.line}", text, ", ".join(cells)])
    print_table(rows)


def _on_one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")
