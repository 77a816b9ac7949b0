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
    INTERVALS,
    NEIGHBOURS,
    SHOWN_WORDS,
    Cluster,
    Control,
    Drift,
    Fdr,
    KindLabels,
    Pretrained,
    Top,
    Transform,
    format_p,
    show_notes,
    with_interval,
)
from .layout import print_footnotes, print_table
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
    from ..analysis.results.regression import Estimate, Regression

_SHOWN_LEVELS = 12  # for each term
_EFFECTS = (
    "A term is a part of the formula. Its effect says how much the word's contexts differ between "
    "its levels, with the other terms held fixed: 0 means the same contexts, and 1 unrelated ones. "
    "For a column of numbers, the levels are estimates for a typical low value and a typical high "
    "one. So its effect differs from that of compare, which sets all before a point against all "
    "after it."
)
_P_AND_Q = (
    "p says how often chance alone would give so clear an effect. q is p, corrected for the number "
    "of rows that were tested, and decides which are significant."
)


@with_options()
def regress(
    corpus: CorpusFiles,
    formula: Annotated[
        str,
        typer.Option(
            metavar="TERMS",
            help='The columns to weigh, as in "party + year". With "party * gender", the test also '
            "asks whether the difference between the parties depends on gender.",
        ),
    ],
    words: Words = None,
    control: Control = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    top: Top = None,
    fdr: Fdr = 0.05,
    drift: Drift = "remove",
    transform: Transform = None,
    save_vectors: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Save the word's vector at each level, such as each party, in this file.",
        ),
    ] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Say how much a word's use depends on each of several columns, with the others held fixed."""
    from ..formats import destination, output_kinds

    output = Output(as_json, as_csv, raw)
    resolve(options)  # a bad option is refused before the slow imports
    if save_vectors:
        destination.check(save_vectors, output_kinds.VECTORS)
    if output.for_people and not (top or words):
        top = SHOWN_WORDS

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
    """Print a table with a row for each word and term, and one with their levels' neighbours."""
    headings = ["word", "term", "effect", "p", "q", "significant"]
    if shows_norms:
        headings += ["squared norm", "debiased"]
    figure_rows = []
    level_rows: list[list[Any]] = []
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
        figure_rows.append(cells)
        for number, level_cells in enumerate(_level_cells(estimate)):
            names = [estimate.word, estimate.term] if number == 0 else ["", ""]
            level_rows.append([*names, *level_cells])

    print_table([headings, *figure_rows], digits=4)
    print()
    if level_rows:
        print_table([["word", "term", "level", "neighbours"], *level_rows])
        print()
    print_footnotes(_EFFECTS, INTERVALS, _P_AND_Q, NEIGHBOURS)


def _level_cells(estimate: "Estimate") -> list[tuple[str, str]]:
    """The name and the neighbours of each level of the estimate's term."""
    levels = [
        (level, describe_neighbours(neighbours, estimate.firm[level]))
        for level, neighbours in estimate.neighbours.items()
    ]
    n_hidden = len(levels) - _SHOWN_LEVELS
    if n_hidden > 0:
        return [
            *levels[:_SHOWN_LEVELS],
            ("...", f"--json and --csv list {n_hidden:,} more levels."),
        ]
    return levels
