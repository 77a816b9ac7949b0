"""Results that are tables: as plain rows, as a data frame, and as HTML in a notebook."""

from collections.abc import Sequence
from dataclasses import fields
from html import escape
from typing import Any, TypeVar

from .errors import extra

_Row = TypeVar("_Row")
_SHOWN = 30  # rows in a notebook


def as_dict(row: Any) -> dict[str, Any]:
    """A dataclass's fields by name, without the deep copy that `dataclasses.asdict` makes."""
    return {entry.name: getattr(row, entry.name) for entry in fields(row)}


def firm_first(neighbours: Sequence[object], firm: Sequence[object]) -> str:
    """Neighbours for people, with those that another sample may well lack after "perhaps"."""
    sure, rest = (
        ", ".join(str(w) for w in neighbours if (w in firm) == so) for so in (True, False)
    )
    return "; ".join(filter(None, [sure, rest and f"perhaps {rest}"]))


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_cell(own)}" for name, own in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)


def _html_row(tag: str, cells: Any) -> str:
    # The classes keep a notebook from reading the text between two dollar signs as mathematics.
    opening = f'<{tag} class="tex2jax_ignore mathjax_ignore">'
    return f"<tr>{''.join(f'{opening}{escape(_cell(cell))}</{tag}>' for cell in cells)}</tr>"


class Tabular:
    """A result that is a table. By default it is a dataclass, and the table's one row."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, each as a dictionary from a column's name to its value."""
        return [as_dict(self)]

    def to_pandas(self) -> Any:
        """The rows as a pandas `DataFrame`."""
        return extra("pandas", "tables", "Data frames").DataFrame(self.to_dicts())

    def _repr_html_(self) -> str:
        rows = self.to_dicts()
        head = _html_row("th", rows[0] if rows else ())
        body = "".join(_html_row("td", row.values()) for row in rows[:_SHOWN])
        cut = f"<p>The first {_SHOWN} of {len(rows):,} rows. to_pandas() has all.</p>"
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table>" + cut * (
            len(rows) > _SHOWN
        )


class Rows(Tabular, list[_Row]):
    """A list of dataclasses, which are the rows of a table."""

    def to_dicts(self) -> list[dict[str, Any]]:
        return [as_dict(row) for row in self]
