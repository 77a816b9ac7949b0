from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import OPTIONS, flag, resolve
from ..runtime.errors import RobustgramError, UsageError
from .output import Output
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options


def _value(name: str, text: str) -> Any:
    """An option's value from text. What does not convert is left for the option's own check."""
    kind = OPTIONS[name].kind if name in OPTIONS else str
    try:
        return {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        return text


def _grid(entries: list[str]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for entry in entries:
        name, _, values = entry.partition("=")
        if not values:
            raise UsageError(f"--try takes an option and values, as in dim=50,100, not {entry!r}.")
        name = name.strip("- ").replace("-", "_")
        grid.setdefault(name, []).extend(_value(name, v.strip()) for v in values.split(","))
    return grid


@with_options()
def tune(
    corpus: CorpusFiles,
    grid: Annotated[
        list[str] | None,
        typer.Option(
            "--try", metavar="OPTION=A,B", help="Search these values too. May be repeated."
        ),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Judge on this test file, not by held-out likelihood."),
    ] = None,
    next_item: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Judge by the MRR of these sequences.")
    ] = None,
    folds: Annotated[int, typer.Option(help="Parts that the documents are split into.")] = 5,
    budget: Annotated[float, typer.Option(metavar="SECONDS", help="Time to spend.")] = 300,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw the surface here.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="MODEL", help="Train and save the best model."),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Search for better options by cross-validation. A penalty that is given stays fixed."""
    from ..formats import destination, output_kinds
    from ..reports import figures
    from ..runtime.progress import Progress

    shown, values = Output(as_json, as_csv, raw), _grid(grid or [])
    resolve(options)
    if plot:
        figures.check(plot)
    if output:
        destination.check(output, output_kinds.MODEL)

    from ..tuning.tune import tune

    plan: dict[str, Any] = {"test": test, "folds": folds, "budget": budget, "refit": bool(output)}
    result = tune(corpus, values, next_item=next_item, progress=not quiet, **plan, **options)
    best = result.trials[0].options
    rows = [[*t.options.values(), t.score, t.gain, t.error, t.folds] for t in result.trials]
    shown.show([*best, "score", "gain", "error", "folds"], rows, digits=4, exact=len(best))
    failures = []  # none may cost more than its own file
    for target, save in (
        (output, result.model.save if result.model else None),
        (plot, result.plot),
    ):
        try:
            if target and save:
                destination.save_somewhere(target, save)
        except RobustgramError as error:
            failures.append(error.args[0])
    if failures:
        raise RobustgramError(" ".join(failures))
    flags = " ".join(f"{flag(name)} {value}" for name, value in best.items())
    saved = f" Saved {output}." if output else ""
    Progress(not quiet).say(f"Best {result.measure}: {flags}{saved and '.'}{saved}")
