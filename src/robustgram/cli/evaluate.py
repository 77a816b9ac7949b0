from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..options import NEXT_ITEM_OPTIONS, TABLE_OPTIONS
from ..runtime.errors import UsageError
from .output import Output, print_table
from .parameters import Csv, Json, ModelFile, Raw, with_options

if TYPE_CHECKING:
    from ..model.model import Model

_COLUMNS = "test", "kind", "score", "covered", "total"
_RIVALS = "popularity", "cooccurrence"
_COMPARED = "against", "difference", "difference_low", "difference_high"


def _likelihood(model: "Model", paths: list[Path], encoding: str | None) -> list[dict[str, Any]]:
    from ..evaluation.held_out import held_out

    found = held_out(model, paths, encoding=encoding or "utf-8")
    shared = {
        "test": ", ".join(p.name for p in paths),
        "covered": found.covered,
        "total": found.total,
    }
    kinds = {"sampled log-likelihood": found.sampled, "exact log-likelihood": found.exact}
    return [
        {**shared, "kind": k, "score": value} for k, value in kinds.items() if value is not None
    ]


def _next_item(model: "Model", path: Path, k: int, reading: dict[str, Any]) -> list[dict[str, Any]]:
    from ..evaluation.next_item import next_item

    found = next_item(model, path, k=k, **reading)
    shared = {"test": path.name, "covered": found.covered, "total": found.total}
    rows = {
        f"recall@{k}": (found.recall, found.popular_recall, found.cooccurrence_recall),
        "mrr": (found.mrr, found.popular_mrr, found.cooccurrence_mrr),
    }
    return [
        {**shared, "kind": kind, **dict(zip(("score", *_RIVALS), row, strict=True))}
        for kind, row in rows.items()
    ]


@with_options(NEXT_ITEM_OPTIONS, inherited=True)
def evaluate(
    model: ModelFile,
    test_files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="TEST_FILE",
            help="Two words and perhaps a score on each line, or the four words of an analogy.",
            readable=False,
        ),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,SCORE", help="The test files' columns, by name or number from 1."
        ),
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(metavar="OTHER_MODEL", help="Compare with it, on the pairs that both cover."),
    ] = None,
    list_missing: Annotated[
        bool, typer.Option("--list-missing", help="List the test words that are not covered.")
    ] = False,
    unseen: Annotated[
        bool, typer.Option("--unseen", help="Place the test words that a model lacks by spelling.")
    ] = False,
    held_out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="CORPUS",
            help="Give the likelihood of this unseen text. May be repeated.",
            readable=False,
        ),
    ] = None,
    next_item: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Predict each next item of these unseen sequences."),
    ] = None,
    k: Annotated[int, typer.Option("--k", min=1, help="The k of Recall@k.")] = 10,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    **options: Any,
) -> None:
    """Score a model on similarity and analogy files, on held-out text, or on next items.

    The score is Spearman's rho for similarity, and the share of right answers for analogies.
    """
    from ..evaluation.evaluate import evaluate
    from ..model.model import load_mapped

    if not (test_files or held_out or next_item):
        raise UsageError("Name a test file, or give --held-out CORPUS or --next-item FILE.")
    if (columns or against or list_missing or unseen) and not test_files:
        raise UsageError(
            "--columns, --against, --unseen and --list-missing go with a test file. Name one."
        )
    if any(options[name] for name in TABLE_OPTIONS) and not next_item:
        raise UsageError("--column, --group-by and --order-by go with --next-item.")
    output, vectors = (
        Output(as_json, as_csv, raw),
        load_mapped(model, whole=bool(held_out or next_item or unseen)),
    )
    picked, other = (
        columns.split(",") if columns else None,
        load_mapped(against, whole=unseen) if against else None,
    )
    found = [
        evaluate(vectors, p, columns=picked, against=other, unseen=unseen) for p in test_files or []
    ]
    results = [asdict(result) for result in found]
    results += _likelihood(vectors, held_out, options["encoding"]) if held_out else []
    results += _next_item(vectors, next_item, k, options) if next_item else []

    names = [*_COLUMNS, *("low", "high") * bool(found), *_COMPARED * bool(against)]
    names += [*_RIVALS] * bool(next_item) + ["missing"] * (list_missing and (as_json or as_csv))
    output.show(names, [[result.get(name) for name in names] for result in results])
    for each in found if list_missing and not (as_json or as_csv) else ():
        print()
        print_table([[f"Missing from {each.test}: {', '.join(each.missing) or 'none'}"]])
