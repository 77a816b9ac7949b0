from pathlib import Path
from typing import Annotated

import typer

from .parameters import ModelFile, Raw


def export(
    model: ModelFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Write the vectors to this file.")
    ],
    format: Annotated[
        str | None,
        typer.Option(
            help="Choose the format: word2vec, word2vec-binary, glove, csv, projector or "
            "model2vec, which writes a folder. By default, a name that ends in .bin gives "
            "word2vec-binary, .csv gives csv, .tsv gives projector, and any other gives word2vec."
        ),
    ] = None,
    raw: Raw = False,
) -> None:
    """Write a model's vectors in a format that other tools can read."""
    from ..formats import destination, output_kinds
    from ..model.model import load_mapped

    if format != "model2vec":
        destination.check(output, output_kinds.VECTORS)
    elif output.is_dir():  # model2vec writes a folder, and only one that exists has files to lose
        destination.check(output / "model.safetensors", output_kinds.VECTORS)
    load_mapped(model, whole=True).export(output, format, raw=raw)
