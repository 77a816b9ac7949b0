"""The question that all the views of a page answer."""

from dataclasses import dataclass
from typing import Any

from ...runtime.arrays import Key
from ..design.roles import NONE, ColumnRoles
from ..questions.steps.arguments import Drift

FDR = 0.05  # the false discovery rate of every page


@dataclass(frozen=True)
class Inquiry:
    """How the documents are grouped and counted, and what a word is measured against.

    Which documents there are is not said here, since --where has already picked the study's.
    """

    roles: ColumnRoles
    drift: Drift = "remove"
    against: tuple[Key, ...] = ()
    # The words at the upper and the lower end of an axis
    towards: tuple[Key, ...] = ()
    away_from: tuple[Key, ...] = ()

    def grouping_arguments(self) -> dict[str, Any]:
        """The arguments with which a command groups the documents in this way."""
        roles = self.roles
        step = roles.step
        if isinstance(step, float) and step.is_integer():
            step = int(step)
        has_no_cluster = not (roles.cluster or roles.may_choose_cluster)
        no_control = () if roles.may_choose_control else (NONE,)
        return {
            "by": roles.by,
            "step": step,
            "cluster": NONE if has_no_cluster else roles.cluster,
            "control": roles.controls + no_control,
        }

    def yardstick_arguments(self) -> dict[str, list[Key]]:
        """The arguments with which a command measures a word against the same things."""
        return {
            "against": list(self.against),
            "towards": list(self.towards),
            "away_from": list(self.away_from),
        }
