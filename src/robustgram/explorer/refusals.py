"""The errors that tell the page more than their message does."""

from ..runtime.errors import RobustgramError


class FieldError(RobustgramError):
    """A refusal that concerns one field of the question, beside which the page shows it."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


class ConflictError(RobustgramError):
    """An edit that would overwrite one that the page has not seen.

    `present` is the value that another tab has saved, if the user may choose to replace it.
    """

    def __init__(self, message: str, present: str | None = None) -> None:
        super().__init__(message)
        self.present = present
