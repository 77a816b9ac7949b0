"""The command `tune`, which prints a row for each combination of options that was tried."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import OPTIONS, flag, resolve
from ..runtime.errors import RobustgramError, UsageError
from .output import Output
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options

if TYPE_CHECKING:
    from ..tuning.tune import Tuning

_BOOLEANS = {"true": True, "false": False}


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

    printer = Output(as_json, as_csv, raw)
    values_to_try = _parse_grid(grid or [])
    resolve(options)  # a bad option is reported first, and without waiting for Numba
    if plot:
        figures.check(plot)
    if output:
        destination.check(output, output_kinds.MODEL)

    from ..tuning.tune import tune

    result = tune(
        corpus,
        values_to_try,
        test=test,
        next_item=next_item,
        folds=folds,
        budget=budget,
        refit=bool(output),
        progress=not quiet,
        **options,
    )
    _print_trials(result, printer)
    _save_files(result, output, plot)
    best_settings = result.trials[0].options  # the best trial comes first
    best_flags = " ".join(f"{flag(name)} {value}" for name, value in best_settings.items())
    message = f"Best {result.measure}: {best_flags}"
    if output:
        message += f". Saved {output}."
    Progress(not quiet).say(message)


def _parse_grid(entries: list[str]) -> dict[str, list[Any]]:
    """The values to try for each option, from entries of --try such as "min-count=1,5"."""
    grid: dict[str, list[Any]] = {}
    for entry in entries:
        flag_name, _, listed_values = entry.partition("=")
        if not listed_values:
            raise UsageError(f"--try takes an option and values, as in dim=50,100, not {entry!r}.")
        name = flag_name.strip("- ").replace("-", "_")
        values = [_parse_value(name, text.strip()) for text in listed_values.split(",")]
        grid.setdefault(name, []).extend(values)
    return grid


def _parse_value(name: str, text: str) -> Any:
    """An option's value from text. What does not convert is left for the option's own check."""
    value_type = OPTIONS[name].kind if name in OPTIONS else str
    if value_type is bool:
        return _BOOLEANS.get(text.lower(), text)
    try:
        return value_type(text)
    except ValueError:
        return text


def _print_trials(result: "Tuning", printer: Output) -> None:
    """Print a row for each trial. The values of its options are not rounded."""
    option_names = list(result.trials[0].options)
    rows = [
        [*trial.options.values(), trial.score, trial.gain, trial.error, trial.folds]
        for trial in result.trials
    ]
    columns = [*option_names, "score", "gain", "error", "folds"]
    printer.show(columns, rows, digits=4, n_unrounded=len(option_names))


def _save_files(result: "Tuning", model_path: Path | None, plot_path: Path | None) -> None:
    """Save the model and the plot. If one fails, the other is still saved before the error."""
    from ..formats import destination

    files: list[tuple[Path, Callable[[Path], None]]] = []
    if model_path and result.model:
        files.append((model_path, result.model.save))
    if plot_path:
        files.append((plot_path, result.plot))
    failures = []
    for path, save in files:
        try:
            destination.save_somewhere(path, save)
        except RobustgramError as error:
            failures.append(error.args[0])
    if failures:
        raise RobustgramError(" ".join(failures))
