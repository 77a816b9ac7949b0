"""The command `demo`, which trains on the State of the Union messages."""

from pathlib import Path
from typing import Annotated

import typer

from .layout import print_footnotes, print_paragraph, print_table
from .parameters import Quiet

_EXAMPLE_WORDS = "war", "slavery", "railroad", "taxes", "mexico", "children", "oil", "soviet"
_NEIGHBOURS = (
    "A word's neighbours are the words that the messages use most like it, with the most similar "
    "first. They need not stand next to the word in the text."
)


def demo(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MODEL",
            help="Save the model in this file, so that you can ask about other words.",
        ),
    ] = None,
    save_corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Write the messages and a table of their years and presidents into this folder, "
            "to try other commands on them. No model is then trained, unless you give -o too.",
        ),
    ] = None,
    quiet: Quiet = False,
) -> None:
    """Try robustgram on the US State of the Union messages.

    This trains a model on them, and shows the neighbours of a few words.
    """
    from ..formats import destination, output_kinds
    from ..training import demo

    if output:
        destination.check(output, output_kinds.MODEL)
    if save_corpus:
        table = demo.save_corpus(save_corpus)  # the path of their table of metadata
        print_paragraph(
            f"Saved the messages in {save_corpus}, and their years and presidents in {table}."
        )
        if not output:
            print(demo.CREDIT)
            print(f"\nTry: {_trace_example(save_corpus, table)}")
            return
    model = demo.demo(progress=not quiet)
    print(f"\n{demo.CREDIT}\n")
    rows = [("word", "nearest neighbours")]
    for word in _EXAMPLE_WORDS:
        neighbours = [str(neighbour) for neighbour, _ in model.most_similar(word, topn=6)]
        rows.append((word, ", ".join(neighbours)))
    print_table(rows)
    print()
    print_footnotes(_NEIGHBOURS)
    if output:
        destination.save_somewhere(output, model.save)
        print(f"\nTry: robustgram similar {output} liberty")
    else:
        print("\nTo keep this model and query it: robustgram demo -o sotu.model")


def _trace_example(corpus: Path, table: Path) -> str:
    """A command that the user can try on the saved messages."""
    return (
        f"robustgram trace {_quote_for_shell(corpus)} --metadata {_quote_for_shell(table)} "
        "--by year --step 20 --words welfare --against happiness reform"
    )


def _quote_for_shell(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
