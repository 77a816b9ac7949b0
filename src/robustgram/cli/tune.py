"""The command `tune`, which prints a row for each combination of options that was tried."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import OPTIONS, flag, resolve
from ..runtime.errors import RobustgramError, UsageError
from .layout import print_footnotes
from .output import Output
from .parameters import CorpusFiles, Csv, Json, Quiet, Raw, with_options

if TYPE_CHECKING:
    from ..tuning.tune import Tuning

_BOOLEANS = {"true": True, "false": False}

_GAINS = (
    "The gain is how much better a setting scored than the starting one, which is the nearest to "
    "what train would choose. The error is the standard error of the gain. A gain of less than "
    "twice its error may be chance."
)
_FOLDS = (
    "The documents are split into parts, called folds, and each run leaves one of them out. The "
    "column folds says how many runs a setting had. A dash marks a number that could not be "
    "computed, because there was only one run or because training diverged."
)


@with_options()
def tune(
    corpus: CorpusFiles,
    grid: Annotated[
        list[str] | None,
        typer.Option(
            "--try",
            metavar="OPTION=A,B",
            help="Try these values of an option too, as in dim=50,100. You may repeat this flag.",
        ),
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Judge each model on this file of word pairs or analogies, instead of by how well "
            "it predicts text that it has not seen.",
        ),
    ] = None,
    next_item: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Judge each model by how well it predicts each next item of the sequences in this "
            "file. The score is the mean reciprocal rank (MRR).",
        ),
    ] = None,
    folds: Annotated[
        int,
        typer.Option(
            help="Split the documents into this many parts (folds). Each model is trained on all "
            "the parts but one. More parts give surer scores, but take longer."
        ),
    ] = 5,
    budget: Annotated[
        float, typer.Option(metavar="SECONDS", help="End the search after about this many seconds.")
    ] = 300,
    plot: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.png",
            help="Draw the gain of each setting, and save the figure in this file. Its name must "
            "end in .png, .svg or .pdf.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MODEL",
            help="After the search, train a model on the whole corpus with the best options, and "
            "save it in this file.",
        ),
    ] = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Try many settings of the training options, to find those that suit your corpus best.

    For Robust Gram, the search covers --shrink, --tie and --spelling, unless you give them values.
    """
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
    message = f"The best {result.measure} came from {best_flags}"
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
    if printer.for_people:
        scores = (
            "Each row is one setting of the options, and the best is first. The score is the "
            f"{result.measure}, and higher is better."
        )
        print()
        print_footnotes(scores, _GAINS, _FOLDS)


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
