import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError
from .analysis_flags import Cluster, Drift, KindLabels, Pretrained, Step
from .output import Output
from .parameters import Csv, HelpAll, Json, Quiet, Raw, with_options, words_or_file

_FROM_CORPUS, _FROM_MODEL = "With --by", "With a model. TEXTS= says which texts a result is from."


def _result(command: str, several: bool = True) -> Any:
    return typer.Option(
        metavar="[TEXTS=]FILE.json",
        help=f"What {command} --json printed." + " May be repeated." * several,
        rich_help_panel=_FROM_MODEL,
    )


def _asked(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=_FROM_CORPUS)


def _labelled(given: list[str] | None) -> dict[str, str] | None:
    """The files of a flag, each under the name of its texts or else under its own."""
    files: dict[str, str] = {}
    for each in given or ():
        label, _, file = ("", "", each) if os.path.isfile(each) else each.rpartition("=")  # noqa: PTH113 (it never raises)
        if files.setdefault(label or file, file) != file:
            raise UsageError(f"{label!r} names both {files[label]} and {file}. Rename one.")
    return files or None


@with_options()
def report(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="MODEL|CORPUS", help="A model, or a corpus with --by.", readable=False
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PAGE.html", help="Where to write the page.")
    ],
    title: Annotated[str | None, typer.Option(help="The page's heading.")] = None,
    description: Annotated[str | None, typer.Option(help="What the texts are.")] = None,
    source: Annotated[str | None, typer.Option(help="Where they come from.")] = None,
    opening_word: Annotated[
        str | None, typer.Option(metavar="WORD", help="The word that the page opens at.")
    ] = None,
    passages: Annotated[
        bool, typer.Option("--passages", help="Quote the texts, which may be private.")
    ] = False,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Compare and trace the groups of this.")
    ] = None,
    step: Step = None,
    cluster: Cluster = None,
    model: Pretrained = None,
    drift: Drift = "remove",
    control: Annotated[
        list[str] | None, _asked("COLUMN", "Compare only documents alike in this. May be repeated.")
    ] = None,
    words: Annotated[
        list[str] | None,
        _asked("FILE|WORD...", "Give these kinds of use too, like the first hundred."),
    ] = None,
    against: Annotated[
        list[str] | None,
        _asked("FILE|WORD...", "Give similarities to these. Default: a neighbour from each side."),
    ] = None,
    runs: Annotated[
        int | None, _asked("N", "Check the neighbours on so many resamples. Each trains a model.")
    ] = None,
    stability: Annotated[list[str] | None, _result("stability")] = None,
    comparison: Annotated[str | None, _result("compare", several=False)] = None,
    trace: Annotated[list[str] | None, _result("trace")] = None,
    concordance: Annotated[list[str] | None, _result("concordance")] = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Write one web page about a corpus or a model, which a colleague can read offline."""
    shown = Output(as_json, as_csv, raw)
    resolve(options)
    if not by and (inputs[1:] or model or inputs[0].is_dir()):
        raise UsageError("Give one model, or a corpus with --by COLUMN.")

    from ..analysis.questions.report import report
    from ..runtime.progress import Progress

    plan: dict[str, Any] = {"title": title, "description": description, "source": source}
    plan |= {"opening_word": opening_word, "passages": passages, "progress": not quiet}
    plan |= {"by": by or None, "step": step, "cluster": cluster, "control": control or None}
    plan |= {"drift": drift, "labels": labels}
    plan |= {"words": words_or_file(words), "against": words_or_file(against), "runs": runs}
    results = {"stability": stability, "trace": trace, "concordance": concordance}
    results["comparison"] = [comparison] if comparison else None
    plan |= {name: _labelled(files) for name, files in results.items()}
    vectors, corpus = (model, inputs) if by else (inputs[0], None)
    made = report(vectors, output, corpus=corpus, **plan, **options)
    if as_json or as_csv:
        shown.show_dicts([asdict(made)])
    Progress(not quiet).say(
        f"Saved {output} ({made.bytes / 1e6:.1f} MB). It has {made.searchable:,} of the "
        f"{made.words:,} words, and maps {made.mapped:,}."
        + " It quotes the texts."
        * bool(passages or concordance)
    )
