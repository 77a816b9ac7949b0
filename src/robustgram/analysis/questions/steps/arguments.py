"""Check the arguments that several questions take, before any text is read."""

from typing import Literal, TypeAlias

from ....options import whole_number
from ....runtime.errors import UsageError

# What --drift says of the corpus-wide baseline: whether to subtract it, or to leave it in.
Drift: TypeAlias = Literal["remove", "keep"]


def check_drift(drift: object) -> None:
    if drift not in ("remove", "keep"):
        raise UsageError(f"--drift must be remove or keep, not {drift!r}.")


def check_fdr(fdr: object) -> None:
    if not (isinstance(fdr, float) and 0.001 <= fdr < 1):
        raise UsageError(f"--fdr must be a number from 0.001 to below 1, not {fdr!r}.")


def check_top(top: object) -> None:
    if top is not None:
        whole_number(top, "--top")
