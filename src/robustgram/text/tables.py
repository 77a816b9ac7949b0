"""A table's named columns as text, and how its header is found."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeAlias

from ..runtime.errors import RobustgramError, some
from .values import meanings

Row: TypeAlias = tuple[int, Sequence[Any]]  # with its line or row number
TOP = 30  # rows among which the header is sought
TEXT_COLUMNS = {"text", "texts", "body", "content", "message", "tweet", "full_text", "post"}
TEXT_COLUMNS |= {"review", "comment", "sentence"}
_DATE_COLUMN = re.compile(
    r"(?:.*\.)?(?:pub(?:lication|lished)?[ _]?|created[ _]?)?"
    r"(?:date|datetime|year|month|time|timestamp|created(?:_at|_utc)?|published(?:_at)?"
    r"|datum|jahr|jaar|année|fecha|año|anno|ano|rok|år|год|дата)"
)
ColumnTest: TypeAlias = Callable[[str], bool]  # whether a column is wanted, by its name


def plain(name: str) -> str:
    """The form in which names are matched, whatever their case, accents' form and spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def any_column(_: str) -> bool:
    return True


@lru_cache(1024)
def is_date_column(name: str) -> bool:
    """Whether a column has a name that is usual for its documents' dates."""
    return bool(_DATE_COLUMN.fullmatch(plain(name)))


def as_text(cell: Any) -> str:
    if isinstance(cell, float):  # a spreadsheet holds 7 as 7.0
        return "" if cell != cell else str(int(cell) if cell.is_integer() else cell)
    if isinstance(cell, list):
        return "; ".join(map(as_text, cell))
    return "" if cell is None else str(cell)


def no_column(name: str, column: str, columns: Sequence[str], flag: str = "") -> RobustgramError:
    cure = f"Give {flag + ' ' if flag else ''}one of {some(columns, 30)}."
    return RobustgramError(
        f"{name} has no column named {column!r}. "
        + (cure if columns else "Describe the files with --metadata FILE.")
    )


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    cells: Callable[[list[int]], Iterable[Row]]  # those at these places, which are read only once
    header: str = ""  # where it was found, if it had to be sought
    # In JSON, a column may first appear far down. This reads the whole file to find them all.
    with_later_columns: Callable[[], "Table"] | None = None

    def complete(self) -> "Table":
        """The same table, with all the columns that any row has."""
        return self.with_later_columns() if self.with_later_columns else self

    def places_of(self, column: str) -> list[int]:
        """The places of the columns that have this name, or else this number from 1."""
        named = [at for at, name in enumerate(self.columns) if name == column]
        named = named or [at for at, n in enumerate(self.columns) if plain(n) == plain(column)]
        return named or [at for at in range(len(self.columns)) if str(at + 1) == column]

    def named(self) -> dict[str, int]:
        """The places of the columns that have names. Those that share one go by their numbers."""
        times, named = Counter(self.columns), enumerate(self.columns)
        return {name if times[name] == 1 else str(at + 1): at for at, name in named if name}

    def place(self, column: str, flag: str = "") -> int:
        if not (places := self.places_of(column)):
            raise no_column(self.name, column, self.columns, flag)
        if places[1:]:
            raise RobustgramError(
                f"{self.name} has several columns named {column!r}. "
                f"Give {flag + ' ' if flag else ''}its number, {some([at + 1 for at in places])}."
            )
        return places[0]

    def text_place(self, column: str) -> int:
        """The place of the column that was named, or of the only one that is named like a text."""
        if column:
            return self.place(column, "--column")
        for names in (TEXT_COLUMNS, {"tokens"}):
            named = [at for at, name in enumerate(self.columns) if plain(name) in names]
            if len(named) == 1:
                return named[0]
            if named:
                break
        if len(self.columns) == 1 == len(self.columns[0].split()):
            return 0
        bare = " If it has no header, give the column's number. If it is no table, --format text."
        raise RobustgramError(
            f"{self.name} is a table. Pick its text with --column, from {some(self.columns, 30)}."
            + bare * bool(self.header)
        )

    def rows(self, places: list[int]) -> Iterator[tuple[int, list[str]]]:
        """Each row's number, and its cells at these places as text."""
        return ((number, [*map(as_text, cells)]) for number, cells in self.cells(places))


def _width(cells: Sequence[Any]) -> int:
    return sum(1 for cell in cells if as_text(cell).strip())


def names(cells: Sequence[Any]) -> list[str]:
    return [plain(as_text(cell)) for cell in cells]


def _is_header(top: Sequence[Row], at: int) -> bool | None:
    """Whether a row differs from those below it as a header does, or None if nothing shows it."""
    first, rest = names(top[at][1]), [names(cells) for _, cells in top[at + 1 :]]
    if first[1:] and [*filter(None, first)] == [*map(str, range(_width(first)))]:
        return True  # pandas numbers columns that have no names
    columns = [
        (cell, [row[place] for row in rest if row[place:] and row[place]])
        for place, cell in enumerate(first)
    ]
    prose = [c for c, below in columns if 2 * sum(b.count(" ") > 2 for b in below) > len(below)]
    spaces = max((cell.count(" ") for cell in prose), default=1)  # a name has few
    typed = [c for c, below in columns if c and below and all(any(meanings(b)) for b in below)]
    if typed and all(any(meanings(cell)) for cell in typed):
        return False
    if typed:  # a row's number may be missing, as NaN
        return None if spaces > 2 else True
    if any(cell in below for cell, below in columns):
        return False
    if TEXT_COLUMNS & {*first}:
        return True
    return None if spaces in (1, 2) else not spaces


def header_place(top: Sequence[Row], hint: str) -> int | None:
    """The first row that names the hinted column, or else that is about as full as the rows are."""
    widths = [_width(cells) for _, cells in top]
    full = max(Counter(filter(None, widths)).most_common(1), default=(0, 0))[0]
    wide = [at for at, width in enumerate(widths) if width >= max(min(full, 2), full - 1, 1)]
    if hint.isdecimal() or not wide:
        return next(iter(wide), None)
    sought = {plain(hint)} if hint else TEXT_COLUMNS
    named = [at for at, (_, cells) in enumerate(top) if sought & {*names(cells)}]
    # A row of data may hold that name too.
    sure = [at for at in named if at <= wide[0] or (full > 1 and _is_header(top, at) is not False)]
    named = sure or (named if hint and full == 1 else [])
    return next(iter([at for at in named if at in wide] or named or wide), None)


def _header(name: str, top: Sequence[Row], hint: str, told: str) -> int:
    """The place of the header among the top rows, or −1 if there is none."""
    if told != "auto":
        numbers = ["none", *(str(number) for number, _ in top)]
        if told not in numbers:
            raise RobustgramError(f"{name} has no row that starts on line {told}. Check --header.")
        return numbers.index(told) - 1
    at = header_place(top, hint) or 0
    if not (hint.isdecimal() and int(hint) <= len(top[at][1])):
        return at
    if (headed := _is_header(top, at)) is None:
        line, cells = top[at]
        raise RobustgramError(
            f"{name}, line {line}: {some(cells, 4, 30)} may be a header or a row. "
            f"Give --header {line}, or --header none."
        )
    return at if headed else -1


def gridded(name: str, rows: Iterator[Row], hint: str, header: str) -> Table:
    """A table of rows that may start with a title or a header. `hint` is an expected column."""
    top = list(islice(rows, TOP + (min(int(header), 10**6) if header.isdecimal() else 0)))
    if not any(_width(cells) for _, cells in top):
        raise RobustgramError(f"{name} is empty. Give a table with a header and rows.")
    if (at := _header(name, top, hint, header)) < 0:
        usual = Counter(len(cells) for _, cells in top if _width(cells)).most_common(1)[0][0]
        columns = [str(number) for number in range(1, usual + 1)]
    else:
        columns = [as_text(cell).strip() for cell in top[at][1]]

    def picked(places: list[int]) -> Iterator[Row]:
        for number, cells in chain(top[at + 1 :], rows):
            if len(cells) != len(columns):
                if _width(cells[len(columns) :]):
                    raise RobustgramError(
                        f"{name}, line {number:,}: found {len(cells)} cells under {len(columns)} "
                        "columns. Put quotes around a cell that holds the separator."
                    )
                cells = [*cells, *[""] * len(columns)]
            if any(str(cell).strip() for cell in cells):
                yield number, [cells[place] for place in places]

    return Table(name, columns, picked, "none" if at < 0 else f"line {top[at][0]}")
