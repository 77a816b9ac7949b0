"""The command `evaluate`, which puts the results of all kinds of test into one table."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from ..options import NEXT_ITEM_OPTIONS, TABLE_OPTIONS
from ..runtime.errors import UsageError
from .layout import print_line
from .output import Output
from .parameters import Csv, Json, ModelFile, Raw, with_options

if TYPE_CHECKING:
    from ..model.model import Model

_Row: TypeAlias = dict[str, Any]  # by column. A row may lack the columns of other kinds of test.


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
    printer = Output(as_json, as_csv, raw)
    # `whole` checks all of the file for damage, which is needed if more than the vectors is read.
    vectors = load_mapped(model, whole=bool(held_out or next_item or unseen))
    other_vectors = load_mapped(against, whole=unseen) if against else None
    test_columns = columns.split(",") if columns else None

    scores = [
        evaluate(vectors, path, columns=test_columns, against=other_vectors, unseen=unseen)
        for path in test_files or []
    ]
    rows = [asdict(score) for score in scores]
    column_names = ["test", "kind", "score", "covered", "total"]
    if scores:
        column_names += ["low", "high"]
    if against:
        column_names += ["against", "difference", "difference_low", "difference_high"]
    if held_out:
        rows += _likelihood_rows(vectors, held_out, options["encoding"])
    if next_item:
        rows += _next_item_rows(vectors, next_item, k, options)
        column_names += ["popularity", "cooccurrence"]
    if list_missing and not printer.for_people:
        column_names.append("missing")

    printer.show(column_names, [_cells(row, column_names) for row in rows])
    if list_missing and printer.for_people:
        for score in scores:
            missing_words = ", ".join(score.missing) if score.missing else "none"
            print()
            print_line(f"Missing from {score.test}: {missing_words}")


def _cells(row: _Row, column_names: list[str]) -> list[Any]:
    return [row.get(name) for name in column_names]


def _likelihood_rows(model: "Model", paths: list[Path], encoding: str | None) -> list[_Row]:
    """A row for the sampled likelihood of the texts, and one for the exact one if there is one."""
    from ..evaluation.held_out import held_out

    result = held_out(model, paths, encoding=encoding if encoding else "utf-8")
    test_name = ", ".join(path.name for path in paths)
    shared_cells = {"test": test_name, "covered": result.covered, "total": result.total}
    rows = [{**shared_cells, "kind": "sampled log-likelihood", "score": result.sampled}]
    if result.exact is not None:
        rows.append({**shared_cells, "kind": "exact log-likelihood", "score": result.exact})
    return rows


def _next_item_rows(
    model: "Model", path: Path, k: int, reading_options: dict[str, Any]
) -> list[_Row]:
    """A row for Recall@k, and one for the mean reciprocal rank (MRR).

    Each row also has the scores of two rules that need no vectors: to rank the items by their
    popularity, and by their co-occurrence with the current item.
    """
    from ..evaluation.next_item import next_item

    result = next_item(model, path, k=k, **reading_options)
    shared_cells = {"test": path.name, "covered": result.covered, "total": result.total}
    recall = {
        "kind": f"recall@{k}",
        "score": result.recall,
        "popularity": result.popular_recall,
        "cooccurrence": result.cooccurrence_recall,
    }
    mrr = {
        "kind": "mrr",
        "score": result.mrr,
        "popularity": result.popular_mrr,
        "cooccurrence": result.cooccurrence_mrr,
    }
    return [shared_cells | recall, shared_cells | mrr]
