from pathlib import Path
from typing import Annotated

import typer

from .parameters import ModelFile, Raw


def export(
    model: ModelFile,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the vectors.")
    ],
    format: Annotated[
        str | None,
        typer.Option(
            help="word2vec, word2vec-binary, glove, csv, projector, or model2vec (a folder). "
            "Default: by the name, for .bin, .csv and .tsv, or else word2vec."
        ),
    ] = None,
    raw: Raw = False,
) -> None:
    """Write the vectors in a format that other tools read."""
    from ..formats import destination, output_kinds
    from ..model.model import load_mapped

    if format != "model2vec":
        destination.check(output, output_kinds.VECTORS)
    elif output.is_dir():  # model2vec writes a folder, and only one that exists has files to lose
        destination.check(output / "model.safetensors", output_kinds.VECTORS)
    load_mapped(model, whole=True).export(output, format, raw=raw)
