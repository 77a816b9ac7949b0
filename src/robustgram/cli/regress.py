"""The command `regress`, and its table for people.

A term is a part of the formula, such as "party". Its levels are the values at which the word's
neighbours are given, such as each party. An estimate is the result for one word and one term.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from ..options import resolve
from ..runtime.tables import describe_neighbours
from .analysis_flags import (
    EFFECTS,
    FIRM,
    Cluster,
    Control,
    Drift,
    Fdr,
    KindLabels,
    Pretrained,
    Transform,
    format_p,
    show_notes,
    with_interval,
)
from .output import Output, print_table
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
    from ..analysis.results.regression import Estimate, Regression

_SHOWN_WORDS = 30  # words in a table for people, unless --top or --words says otherwise
_SHOWN_LEVELS = 12  # for each term


@with_options()
def regress(
    corpus: CorpusFiles,
    formula: Annotated[
        str, typer.Option(metavar="TERMS", help='Columns, as in "party * gender + age".')
    ],
    words: Words = None,
    control: Control = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"How many words to list. Default: {_SHOWN_WORDS}, or all in JSON and CSV."
        ),
    ] = None,
    fdr: Fdr = 0.05,
    drift: Drift = "remove",
    transform: Transform = None,
    save_vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save each level's fitted vector here.")
    ] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Say how much each term of a formula shapes a word's use, with the others held fixed."""
    from ..formats import destination, output_kinds

    output = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports
    if save_vectors:
        destination.check(save_vectors, output_kinds.VECTORS)
    if output.for_people and not (top or words):
        top = _SHOWN_WORDS

    from ..analysis.questions.regress.regress import regress

    result = regress(
        corpus,
        words_or_file(words),
        formula=formula,
        control=control,
        cluster=cluster,
        model=model,
        drift=cast(Any, drift),  # `regress` checks it
        transform=transform,
        top=top,
        fdr=fdr,
        labels=labels,
        progress=not quiet,
        **options,
    )
    show_notes(result.notes, output, quiet)
    if output.for_people:
        _print_for_people(result, shows_norms=transform is not None)
    else:
        output.show_dicts(result.to_dicts())
    if save_vectors:
        result.save_vectors(save_vectors)


def _print_for_people(result: "Regression", shows_norms: bool) -> None:
    """Print a line for each word and term, and one more for each further level's neighbours."""
    headings = ["word", "term", "effect", "p", "q", "significant"]
    if shows_norms:
        headings += ["squared norm", "debiased"]
    table: list[list[Any]] = [[*headings, "level", "neighbours"]]
    for estimate in result:
        verdict = "yes" if estimate.significant else "no"
        if estimate.note:  # which says why the word could not be tested
            verdict = estimate.note
        cells: list[Any] = [
            estimate.word,
            estimate.term,
            with_interval(estimate.effect, estimate.low, estimate.high),
            format_p(estimate.p),
            format_p(estimate.q),
            verdict,
        ]
        if shows_norms:
            cells += [estimate.squared_norm, estimate.debiased_norm]
        first_level, *other_levels = _level_cells(estimate)
        table.append([*cells, *first_level])
        blank_cells = [""] * len(cells)
        table += [[*blank_cells, *level] for level in other_levels]
    print_table(table, digits=4)
    print(f"\n{EFFECTS} {FIRM}")


def _level_cells(estimate: "Estimate") -> list[tuple[str, str]]:
    """The name and the neighbours of each level, or two blank cells if there are no levels."""
    levels = [
        (level, describe_neighbours(neighbours, estimate.firm[level]))
        for level, neighbours in estimate.neighbours.items()
    ]
    if not levels:
        return [("", "")]
    n_hidden = len(levels) - _SHOWN_LEVELS
    if n_hidden > 0:
        return [*levels[:_SHOWN_LEVELS], ("...", f"{n_hidden:,} more are in --json and --csv")]
    return levels
