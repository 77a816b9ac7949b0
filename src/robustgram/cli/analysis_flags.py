"""Flags that the commands of analysis share."""

from pathlib import Path
from typing import Annotated

import typer

Step = Annotated[
    float | None,
    typer.Option(help="Cut a numeric or dated --by into spans of this size, or of so many years."),
]
Cluster = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN", help="Documents that share its value, as of an author, are one."
    ),
]
Pretrained = Annotated[
    Path | None,
    typer.Option("--model", metavar="VECTORS", help="Use these vectors, and train none."),
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the first words here: .png, .svg or .pdf.")
]
Towards = Annotated[
    list[str] | None, typer.Option(metavar="FILE|WORD...", help="The upper pole of an axis.")
]
AwayFrom = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE|WORD...", help="Its lower pole, which may have more words or fewer."
    ),
]
Columns = Annotated[
    str | None,
    typer.Option(metavar="A,B", help="The columns of --pairs, by name or number from 1."),
]
