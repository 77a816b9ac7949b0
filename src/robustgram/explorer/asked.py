"""What the page asks the server, once it has been checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ..analysis.design.roles import ColumnRoles
from ..runtime.errors import UsageError

_LONGEST_TEXT = 1000  # characters
_LONGEST_LIST = 200  # items


@dataclass(frozen=True)
class Asked:
    """The parameters of any question. Each question reads only the fields that it needs.

    Most are the command line's flags of the same name. But a word here is never taken for the name
    of a file, so the page cannot make the server read one.
    """

    word: str = ""
    by: str = ""
    step: str = ""
    cluster: str = ""
    control: str = ""
    against: list[str] = field(default_factory=list)
    towards: list[str] = field(default_factory=list)
    away_from: list[str] = field(default_factory=list)
    near: str = ""
    span: str = ""  # the label of one group
    page: str = ""  # a number from 1
    names: list[str] = field(default_factory=list)  # of a word's sense clusters
    title: str = ""
    description: str = ""
    source: str = ""
    passages: str = ""  # "yes" to quote the texts in a page

    @classmethod
    def from_json(cls, value: object) -> Self:
        if not isinstance(value, Mapping):
            raise UsageError(
                "A question must be sent as a JSON object. Reload the page, and ask again."
            )
        defaults = cls()
        names = [attribute.name for attribute in fields(cls)]
        for name, given in value.items():
            has_right_type = name in names and type(given) is type(getattr(defaults, name))
            if not (has_right_type and _is_short_text(given)):
                raise UsageError(
                    f"Cannot use {name[:40]!r} in a question, because the field is unknown or its "
                    f"value is too long or of the wrong type. A text may have {_LONGEST_TEXT:,} "
                    f"characters, and a list {_LONGEST_LIST} words. The fields are "
                    f"{', '.join(names)}."
                )
        return cls(**value)

    @property
    def roles(self) -> ColumnRoles:
        """The columns' roles. Without `by`, any step or control left in the form is ignored."""
        cluster = self.cluster or None
        if not self.by:
            return ColumnRoles.of_arguments(by=None, cluster=cluster)
        return ColumnRoles.of_arguments(self.by, self.step or None, self.control or None, cluster)

    @property
    def page_number(self) -> int:
        """The page that is asked for, or 1. Nine digits are enough to pass any last page."""
        return int(self.page[:9]) if self.page.isdecimal() else 1

    def arguments(self, *names: str) -> dict[str, Any]:
        """Some of the fields by name, from which to write a command line."""
        return {name: getattr(self, name) for name in names}


def _is_short_text(value: object) -> bool:
    """Whether a value is a text, or a list of texts, within the limits."""
    items = value if isinstance(value, list) else [value]
    are_short = all(isinstance(item, str) and len(item) <= _LONGEST_TEXT for item in items)
    return are_short and len(items) <= _LONGEST_LIST
