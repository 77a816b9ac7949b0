from pathlib import Path
from typing import Annotated

import typer

from .output import print_table
from .parameters import Quiet

_WORDS = "war", "slavery", "railroad", "taxes", "mexico", "children", "oil", "soviet"


def _typed(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def demo(
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="MODEL", help="Also save the model here."),
    ] = None,
    save_corpus: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Write the messages here. It trains only with -o."),
    ] = None,
    quiet: Quiet = False,
) -> None:
    """Train on the US State of the Union messages, and show some neighbours."""
    from ..formats import destination, output_kinds
    from ..training import demo

    if output:
        destination.check(output, output_kinds.MODEL)
    if save_corpus:
        table = demo.save_corpus(save_corpus)
        print(f"Saved the messages in {save_corpus}, and their years and presidents in {table}.")
        if not output:
            print(demo.CREDIT)
            corpus = f"{_typed(save_corpus)} --metadata {_typed(table)} --by year --step 20"
            print(f"\nTry: robustgram trace {corpus} --words welfare --against happiness reform")
            return
    model = demo.demo(progress=not quiet)
    print(f"\n{demo.CREDIT}\n")
    rows = [(w, ", ".join(str(key) for key, _ in model.most_similar(w, topn=6))) for w in _WORDS]
    print_table([("word", "nearest neighbours"), *rows])
    if output:
        destination.save_somewhere(output, model.save)
        print(f"\nTry: robustgram similar {output} liberty")
    else:
        print("\nTo keep this model and query it: robustgram demo -o sotu.model")
