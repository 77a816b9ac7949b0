"""Results that are tables: as plain rows, as a data frame, and as HTML in a notebook."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from html import escape
from typing import Any, TypeVar

from .errors import import_extra

_Row = TypeVar("_Row")
_NOTEBOOK_ROWS = 30  # the most rows that a notebook shows


def as_dict(row: Any) -> dict[str, Any]:
    """A dataclass's fields by name, without the deep copy that `dataclasses.asdict` makes."""
    return {entry.name: getattr(row, entry.name) for entry in fields(row)}


def describe_neighbours(neighbours: Sequence[object], firm: Sequence[object]) -> str:
    """A word's neighbours as text, such as "king, queen; perhaps duke".

    The `firm` neighbours, which are stable under resampling, come first. Those that another sample
    may well lack come after "perhaps".
    """
    stable = ", ".join(str(word) for word in neighbours if word in firm)
    unstable = ", ".join(str(word) for word in neighbours if word not in firm)
    parts = []
    if stable:
        parts.append(stable)
    if unstable:
        parts.append(f"perhaps {unstable}")
    return "; ".join(parts)


def _cell_text(value: Any) -> str:
    """A value as a short text for a cell of a table."""
    if value is None:
        return ""
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_cell_text(entry)}" for name, entry in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell_text, value))
    if isinstance(value, float):
        return f"{value:.3g}"
    return str(value)


def _html_row(tag: str, values: Iterable[Any]) -> str:
    """A row of an HTML table, whose cells have the `tag` "th" or "td"."""
    # The classes keep a notebook from reading the text between two dollar signs as mathematics.
    opening = f'<{tag} class="tex2jax_ignore mathjax_ignore">'
    cells = "".join(f"{opening}{escape(_cell_text(value))}</{tag}>" for value in values)
    return f"<tr>{cells}</tr>"


class Tabular:
    """A result that is a table. By default it is a dataclass, and the table's one row."""

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows, each as a dictionary from a column's name to its value."""
        return [as_dict(self)]

    def to_pandas(self) -> Any:
        """The rows as a pandas `DataFrame`."""
        return import_extra("pandas", "tables", "Data frames").DataFrame(self.to_dicts())

    def _repr_html_(self) -> str:
        """The first rows as HTML. A notebook calls this method to show the result."""
        rows = self.to_dicts()
        column_names = list(rows[0]) if rows else []
        head = _html_row("th", column_names)
        body = "".join(_html_row("td", row.values()) for row in rows[:_NOTEBOOK_ROWS])
        html = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        if len(rows) > _NOTEBOOK_ROWS:
            html += (
                f"<p>The first {_NOTEBOOK_ROWS} of {len(rows):,} rows are shown. Call to_pandas() "
                "to get them all.</p>"
            )
        return html


class Rows(Tabular, list[_Row]):
    """A list of dataclasses, which are the rows of a table."""

    def to_dicts(self) -> list[dict[str, Any]]:
        return [as_dict(row) for row in self]
