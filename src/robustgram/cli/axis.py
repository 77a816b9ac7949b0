from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..runtime.errors import counted
from .analysis_flags import AwayFrom, Columns, Towards
from .output import Output, print_json, print_table
from .parameters import Csv, Json, ModelFile, Raw, Words, words_or_file


def axis(
    model: ModelFile,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The two ends on each line, such as: she he")
    ] = None,
    columns: Columns = None,
    towards: Towards = None,
    away_from: AwayFrom = None,
    words: Words = None,
    versus: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|WORD...", help="A second group, to run the WEAT against."),
    ] = None,
    runs: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Add intervals, from stability --save-models."),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
) -> None:
    """Place words on a scale made of word pairs, and test whether two groups lean differently."""
    from ..analysis.models.axis import axis

    shown = Output(as_json, as_csv, raw)
    found = axis(
        model,
        pairs,
        words_or_file(words),
        words_or_file(versus),
        towards=words_or_file(towards),
        away_from=words_or_file(away_from),
        columns=columns.split(",") if columns else None,
        runs=runs,
    )
    if as_json:
        print_json(asdict(found))
        return
    names = ["word", *["group"] * bool(versus), "score", *["low", "high", "runs"] * bool(runs)]
    rows, weat = [[getattr(word, name) for name in names] for word in found.words], found.weat
    if as_csv:
        test = {f"weat_{name}": value for name, value in asdict(weat).items()} if weat else {}
        shown.show([*names, *test], [[*row, *test.values()] for row in rows])
        return
    shown.show(names, rows)
    first, second = (", ".join(map(str, end[:4])) for end in found.poles)
    source = f"From {counted(len(found.pairs), 'pair')}. " if found.pairs else ""
    notes = [f"{source}Above 0: {first}. Below 0: {second}."]
    if weat:
        span = "" if weat.low is None else f" ({weat.low:.2f} to {weat.high:.2f})"
        notes.append(f"WEAT: effect size {weat.effect_size:.2f}{span}, one-sided p = {weat.p:.2g}.")
    print()
    print_table([[note] for note in notes])
