from typing import Annotated

import typer

from .parameters import Csv, Json, ModelFile, Raw, Top
from .similar import similar


def analogy(
    model: ModelFile,
    a: Annotated[str, typer.Argument(metavar="A", help="For example, man.")],
    b: Annotated[str, typer.Argument(metavar="B", help="For example, king.")],
    c: Annotated[str, typer.Argument(metavar="C", help="For example, woman.")],
    top: Top = 10,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
) -> None:
    """A is to B as C is to what?"""
    similar(model, [b, c], minus=[a], top=top, as_json=as_json, as_csv=as_csv, raw=raw)
