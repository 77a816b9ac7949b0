from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import TEXT_OPTIONS, resolve
from .output import print_json, print_table
from .parameters import CorpusFiles, Json, Quiet, with_options


@with_options(TEXT_OPTIONS)
def tokens(
    corpus: CorpusFiles,
    lines: Annotated[int, typer.Option(min=0, help="How many sample lines to show.")] = 8,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write all the tokens here."),
    ] = None,
    as_json: Json = False,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Show what would be trained: sample lines, counts, and what was guessed and left out."""
    from ..formats import destination, output_kinds
    from ..runtime.progress import Progress

    chosen, progress = resolve(options), Progress(not quiet)
    if output:
        destination.check(output, output_kinds.TOKENS)

    from ..training.tokens import every_token, summary, write

    text = every_token(corpus, chosen, progress)
    facts = summary(text, chosen, lines)
    if output:
        write(output, text)
        progress.say(f"Saved {output}.")
    if as_json:
        print_json(facts)
        return
    rare = {key for sample in facts["sample"] for key in sample["left_out"]}
    for sample in facts["sample"]:
        shown = [f"({key})" if key in rare else str(key) for key in sample["tokens"]]
        cut = f" ... and {sample['length'] - len(shown):,} more" * (sample["length"] > len(shown))
        print_table([[(" | " if any(" " in key for key in shown) else " ").join(shown) + cut]])
    if rare:
        print("\nWords in brackets are left out by --min-count or --drop-top.")
    numbers = [(n.replace("_", " "), f"{v:,}") for n, v in facts.items() if isinstance(v, int)]
    lists = [
        (n.replace("_", " "), ", ".join(facts[n])) for n in ("most_frequent", "phrases") if facts[n]
    ]
    guesses = [(name.replace("_", " "), ", ".join(v)) for name, v in facts["read_as"].items()]
    left_out = [("left out", f"{what} ({times:,})") for what, times in facts["left_out"].items()]
    skipped = [("skipped", f"{file['file']} ({file['reason']})") for file in facts["skipped"]]
    print()
    print_table([*numbers, *lists, *guesses, *left_out, *skipped])
