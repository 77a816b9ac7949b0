from typing import Annotated

import typer

from .parameters import Csv, Json, ModelFile, Raw, Top
from .similar import similar


def analogy(
    model: ModelFile,
    a: Annotated[
        str, typer.Argument(metavar="A", help="The first word of the known pair, such as man.")
    ],
    b: Annotated[
        str, typer.Argument(metavar="B", help="The second word of the known pair, such as king.")
    ],
    c: Annotated[
        str, typer.Argument(metavar="C", help="The word whose partner you seek, such as woman.")
    ],
    top: Top = 10,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
) -> None:
    """Complete an analogy: A is to B as C is to which word?

    The best answers are listed first. Analogies need a large corpus to come out well.
    """
    similar(model, [b, c], minus=[a], top=top, as_json=as_json, as_csv=as_csv, raw=raw)
