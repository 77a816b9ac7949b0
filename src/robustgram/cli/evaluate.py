"""The command `evaluate`, which puts the results of all kinds of test into one table."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from ..options import NEXT_ITEM_OPTIONS, TABLE_OPTIONS
from ..runtime.errors import UsageError
from .layout import print_footnotes, print_paragraph
from .output import Output
from .parameters import Csv, Json, ModelFile, Raw, with_options

if TYPE_CHECKING:
    from ..model.model import Model

_Row: TypeAlias = dict[str, Any]  # by column. A row may lack the columns of other kinds of test.

# What the score means, for each value of the column `kind` that has a fixed name.
_SCORE_NOTES = {
    "similarity": (
        "For similarity, the score is Spearman's rank correlation with the scores that people "
        "gave. It is 1 if the model puts the pairs in the same order, and near 0 by chance."
    ),
    "analogy": "For analogy, the score is the share of the questions that were answered rightly.",
    "pairs": (
        "For pairs, the score is 1 if each pair's second word is the nearest neighbour of its "
        "first word, and near 0.5 by chance."
    ),
    "sampled log-likelihood": (
        "The sampled log-likelihood says how well the model tells each true word from a random "
        "one. The best possible is 0, and guessing gives -1.386. Covered counts the tokens of the "
        "text that the model knows."
    ),
    "exact log-likelihood": (
        "The exact log-likelihood says how well the model picks each true word from its whole "
        "vocabulary. Nearer to 0 is better."
    ),
}
_TEST_FILES = (
    "Of a test file's total lines, only those covered by the model's vocabulary are scored. Low "
    "and high are the score's 95% confidence interval, which holds the true value 95 times in 100."
)
_AGAINST = (
    "Against is the other model's score, and difference is the first model's lead. If the range "
    "from difference_low to difference_high includes 0, the lead may be chance."
)
_NEXT_ITEM_RULES = (
    "Popularity and cooccurrence are the scores of two rules that need no vectors: to guess the "
    "most frequent items, or those most often seen near the current one. Covered counts the steps "
    "between two items that the model knows. The other steps count as misses."
)


@with_options(NEXT_ITEM_OPTIONS, inherited=True)
def evaluate(
    model: ModelFile,
    test_files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="TEST_FILE",
            help="Files of test questions. Each line has two related words, perhaps with a score "
            "that people gave to their similarity, or it has the four words of an analogy.",
            readable=False,
        ),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,SCORE",
            help="If the test files have further columns, say which hold the two words and the "
            "score, by their names or their numbers from 1.",
        ),
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(
            metavar="OTHER_MODEL",
            help="Score this second model too, and show the difference. Only the lines whose words "
            "are in both models are then used.",
        ),
    ] = None,
    list_missing: Annotated[
        bool,
        typer.Option(
            "--list-missing", help="List the words of the test files that the model lacks."
        ),
    ] = False,
    unseen: Annotated[
        bool,
        typer.Option(
            "--unseen",
            help="Give each test word that the model lacks a vector from its spelling, so that its "
            "lines can be scored too.",
        ),
    ] = False,
    held_out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="CORPUS",
            help="Measure how well the model predicts this text, which it must not have been "
            "trained on. You may repeat this flag.",
            readable=False,
        ),
    ] = None,
    next_item: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Measure how well the model predicts each next item of the sequences in this "
            "file, which it must not have been trained on.",
        ),
    ] = None,
    k: Annotated[
        int,
        typer.Option(
            "--k",
            min=1,
            help="With --next-item, count a prediction as right if the true item is among this "
            "many best guesses. The share of right predictions is called Recall@k.",
        ),
    ] = 10,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    **options: Any,
) -> None:
    """Measure how good a model is, on test questions or on text that it has not seen.

    Name test files, or give --held-out or --next-item. Notes under the table explain the scores.
    """
    from ..evaluation.evaluate import evaluate
    from ..model.model import load_mapped

    if not (test_files or held_out or next_item):
        raise UsageError(
            "evaluate needs something to test the model on. Name a test file, or give --held-out "
            "CORPUS or --next-item FILE."
        )
    if (columns or against or list_missing or unseen) and not test_files:
        raise UsageError(
            "--columns, --against, --unseen and --list-missing go with a test file. Name a test "
            "file after the model, or leave out those flags."
        )
    if any(options[name] for name in TABLE_OPTIONS) and not next_item:
        raise UsageError(
            "--column, --group-by and --order-by go with --next-item. Give --next-item FILE, or "
            "leave out those flags. To pick the columns of a test file, use --columns."
        )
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
            print_paragraph(f"Missing from {score.test}: {missing_words}")
    if printer.for_people:
        print()
        print_footnotes(*_footnotes(rows, column_names, k))


def _footnotes(rows: list[_Row], column_names: list[str], k: int) -> list[str]:
    """The notes that explain the kinds of test and the columns that this table has."""
    kinds = {row["kind"] for row in rows}
    notes = [note for kind, note in _SCORE_NOTES.items() if kind in kinds]
    if "low" in column_names:
        notes.append(_TEST_FILES)
    if "against" in column_names:
        notes.append(_AGAINST)
    if "mrr" in kinds:
        notes.append(
            f"Recall@{k} is the share of steps at which the true next item was among the model's "
            f"best {k}. The mrr (mean reciprocal rank) is the mean of 1 divided by that item's "
            "rank. For both, 1 is the best."
        )
        notes.append(_NEXT_ITEM_RULES)
    return notes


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
