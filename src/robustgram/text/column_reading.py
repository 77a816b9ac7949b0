"""Settle by a whole column what one cell leaves open, such as whether 01/02/1800 is in February.

A *convention* is an index into a cell's two `Meanings`: 0 for a decimal point or for the day
first, and 1 for a decimal comma or for the month first. A convention is never guessed. If neither
the user nor the column's cells settle it, a result must be the same under both.

A *date in code* is a date written as a bare number: 18540311, 11031854, or the seconds since 1970.
A `Value` is a number or a date. Its `first[0]` is the number itself, or the date's year.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from datetime import datetime
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple, TypeAlias, TypeVar

from ..options import Options
from ..runtime.errors import RobustgramError, UsageError, warn
from .intervals import Meanings, Value, as_written, in_century
from .packed_dates import coded_date, packed_date, packed_with_year_last
from .tables import plain
from .values import LONGEST_VALUE, first_meaning, languages_of, meanings

_Result = TypeVar("_Result")
Values: TypeAlias = Sequence[Value | None]
_Decoder: TypeAlias = Callable[[str], str]  # from a date in code to the date written out, or ""

_FIRST_CELLS = 10_000  # which show a column's language, and whether its numbers are dates in code
_SHORTEST_CODE = len("185403")
UNKNOWN_DATE = "?"


class _Choice(NamedTuple):
    """The choice between two conventions for one kind of value."""

    option: str  # by which a user makes the choice
    settings: tuple[str, str]  # the option's value for each convention
    description: str  # for a message


_CHOICES = {
    "number": _Choice("decimal", ("point", "comma"), "a decimal point or comma"),
    "date": _Choice("dates", ("day-first", "month-first"), "the day or the month first"),
}


class _AmbiguousCell(NamedTuple):
    """A cell that has two different meanings, of one kind."""

    cell: str
    first: Value
    second: Value


def _this_year() -> int:
    return datetime.now().year


def warn_of_century(name: str, cell: str) -> None:
    """Warn that the century was guessed for a column, of which `cell` is an example."""
    year = _this_year()
    warn(
        f"The column {name!r} has years of two digits, as in {cell!r}, which are read as years "
        f"from {year - 99} to {year}. If that is wrong, the documents get the wrong dates: give "
        "the century, as in --century 1800 for the years from 1800 to 1899."
    )


def padding_zeros(cell: str, value: Value) -> int:
    """How many zeros a number has that do not change its value, as 1.10 and 07 have one each.

    Such zeros may make a different code of the same number.
    """
    if value.kind != "number":
        return 0
    number = value.first[0]
    has_fraction = number != int(number)  # `% 1` fails on a Decimal of over 28 digits
    if has_fraction:
        if "e" in cell.lower():  # The zeros at the end would be the exponent's.
            return 0
        return len(cell) - len(cell.rstrip("0"))
    digits = cell.partition(".")[0]
    if not digits.isdecimal():
        return 0
    unpadded = digits.lstrip("0") or "0"
    return len(digits) - len(unpadded)


def _are_dates_in_code(cells: Set[str], decode: _Decoder) -> bool:
    """Whether the numbers among a column's distinct cells are dates in the code of `decode`.

    A *misfit* is a number that `decode` cannot read, and that is no usual mark for an unknown date.
    """
    coded_cells = {cell for cell in cells if decode(cell)}
    other_values = []
    for cell in cells - coded_cells - {"0"}:
        value, _ = meanings(cell)
        if value:
            other_values.append(value)
    has_plain_dates = any(value.kind == "date" for value in other_values)
    if cells and not coded_cells and not has_plain_dates:
        return False

    n_misfits = 0
    for value in other_values:
        if value.kind != "number":
            continue
        number = value.first[0]
        is_bare_year = 1000 <= number < 2100 and number % 1 == 0
        if is_bare_year and decode is packed_date:  # 1854 may stand beside 18540311.
            continue
        means_unknown = not str(number).strip("9")  # as 999999 does
        if not means_unknown:
            n_misfits += 1
    if n_misfits == 0:
        return True

    # Almost any long number is a time since 1970, and six digits often spell a month by chance.
    # So misfits are forgiven only among dates such as 18540311, and only if they are the fewer.
    have_days = all(len(cell) > _SHORTEST_CODE for cell in coded_cells)
    return decode is not coded_date and have_days and n_misfits < len(coded_cells)


def _decode_year_first(cell: str) -> str:
    return packed_date(cell) or coded_date(cell)


def _decode_year_last(cell: str) -> str:
    return packed_with_year_last(cell) or packed_date(cell)


def _spread(years: Set[int]) -> int:
    return int(max(years) - min(years))


class Reading:
    """How one column's cells are read: the order of day and month, the decimal mark, the century.

    `survey` gives all the column's cells. That may mean reading a corpus, so `survey` is called
    only if a result depends on the other cells.
    """

    def __init__(self, name: str, options: Options, survey: Callable[[], Iterable[str]]) -> None:
        self.name = name
        self._survey = survey
        self._stated_century = options.century
        # A kind of value is "number" or "date".
        self._stated_kinds: set[str] = set()  # the kinds whose convention the user has given
        self._possible_conventions: dict[str, list[int]] = {}  # for each kind of value
        self._is_narrowed = False  # whether the column's cells have ruled conventions out yet
        for kind, choice in _CHOICES.items():
            setting = getattr(options, choice.option)
            if setting in choice.settings:
                self._stated_kinds.add(kind)
                self._possible_conventions[kind] = [choice.settings.index(setting)]
            else:
                self._possible_conventions[kind] = [0, 1]

    @cached_property
    def _first_cells(self) -> set[str]:
        return {cell.strip() for cell in islice(self._survey(), _FIRST_CELLS)}

    @cached_property
    def _all_plain_cells(self) -> set[str]:
        return {plain(cell) for cell in self._survey()}

    # Dates in code

    def decoded(self, cell: str) -> str:
        """The cell, with a code such as 18540311 written out as a date if the column holds dates.

        In such a column, a long number that spells no date becomes "?".
        """
        digits = cell.partition(".")[0]
        if len(digits) < _SHORTEST_CODE or not digits.isdecimal() or not self._decoder:
            return cell
        date = self._decoder(cell)
        if date:
            return date
        return UNKNOWN_DATE if self._has_coded_cells else cell

    @cached_property
    def _decoder(self) -> _Decoder | None:
        """The function that makes dates of the column's numbers, or None if they are no dates."""
        if _are_dates_in_code(self._first_cells, packed_date):
            return _decode_year_first
        if _are_dates_in_code(self._first_cells, packed_with_year_last):
            return _decode_year_last
        if not _are_dates_in_code(self._first_cells, coded_date):
            return None
        example = min(filter(coded_date, self._first_cells))
        warn(
            f"The numbers in the column {self.name!r} look like timestamps, which count the time "
            f"since 1970, and are read as dates: {example} is {coded_date(example)} UTC. If that "
            "date is wrong, write the dates in the column as in 1860-12-31."
        )
        return coded_date

    @cached_property
    def _has_coded_cells(self) -> bool:
        return self._decoder is not None and any(map(self._decoder, self._first_cells))

    # Language and century

    def meanings(self, cell: str) -> Meanings:
        """A cell's two meanings, given the language and the century of its column."""
        first, second = meanings(cell)
        if not first and not second and len(cell) <= LONGEST_VALUE and languages_of(cell):
            first, second = meanings(cell, self._languages)
        if first and first.century_guessed:
            first = self._with_settled_century(first, cell)
        if second and second.century_guessed:
            second = self._with_settled_century(second, cell)
        return first, second

    def first_meaning(self, cell: str) -> Value | None:
        """One of a cell's meanings in this column, for a caller to whom either will do."""
        first, second = self.meanings(cell)
        return first or second

    @cached_property
    def _languages(self) -> set[str]:
        """The languages in which the greatest number of the column's dates can be read."""
        votes: Counter[str] = Counter()
        for cell in self._first_cells:
            votes.update(languages_of(cell))
        most_votes = max(votes.values(), default=0)
        return {language for language, n_votes in votes.items() if n_votes == most_votes}

    def _with_settled_century(self, value: Value, cell: str) -> Value | None:
        """A date whose century was guessed, moved to the century of --century.

        If the user gave no century, the guess stands, unless the column leaves it in doubt.
        """
        if self._stated_century:
            return in_century(value._replace(century_guessed=False), self._stated_century)
        if self._century_is_in_doubt:
            raise UsageError(
                f"The column {self.name!r} has years of two digits, as in {cell!r}, and nothing in "
                "it shows their century. Give the century, as in --century 1900 for the years from "
                "1900 to 1999, or write the years in full."
            )
        return value

    @cached_property
    def _century_is_in_doubt(self) -> bool:
        """Whether the column's years would lie as close together in a century other than guessed.

        The years 14 and 45 would be guessed as 2014 and 1945, and may well be 1914 and 1945.
        """
        guessed_years: set[int] = set()
        full_years: set[int] = set()
        for cell in set(self._survey()):
            value = first_meaning(cell)
            if not value or value.kind != "date":
                continue
            if value.century_guessed:
                guessed_years.add(value.first[0])
            else:
                full_years.add(value.first[0])
        if not guessed_years:
            return False

        all_years = guessed_years | full_years
        for century in {year // 100 * 100 for year in all_years}:
            other_years = {century + year % 100 for year in guessed_years}
            is_rival = other_years != guessed_years and max(other_years) <= _this_year()
            if is_rival and _spread(other_years | full_years) <= _spread(all_years):
                return True
        return False

    # Numbers that are labels

    def are_two_codes(self, cell: str, wanted: str) -> bool:
        """Whether `cell` and `wanted` are the same number, yet different labels in this column.

        That is so if they differ in their zeros and the column has both, as with sections 1.1 and
        1.10. If the column has only 1.10, a user who asks for 1.1 means that cell.
        """
        value = first_meaning(cell)
        if not value or value != first_meaning(wanted):
            return False
        if padding_zeros(cell, value) == padding_zeros(wanted, value):
            return False
        return wanted in self._all_plain_cells

    # Conventions

    def decide(self, cells: Sequence[str], judge: Callable[[Values], _Result]) -> _Result:
        """The result of `judge`, when it is called with a list of these cells' values.

        `judge` is called once for each convention that is still possible, and must give the same
        result each time. If the results differ, the whole column is surveyed to rule conventions
        out. If they still differ, an error asks the user to choose.
        """
        cell_meanings = list(map(self.meanings, cells))
        ambiguous_cells = []
        ambiguous_kinds = set()
        for cell, (first, second) in zip(cells, cell_meanings, strict=True):
            if first and second and first != second:
                ambiguous_cells.append(_AmbiguousCell(cell, first, second))
                ambiguous_kinds.add(first.kind)

        while True:
            results = []
            for conventions in self._combinations(ambiguous_kinds):
                results.append(judge([self._pick(pair, conventions) for pair in cell_meanings]))
            if all(result == results[0] for result in results[1:]):
                return results[0]
            if self._is_narrowed:
                raise self._ambiguity_error(ambiguous_cells)
            self._narrow_conventions()

    def _combinations(self, ambiguous_kinds: Set[str]) -> Iterator[dict[str, int]]:
        """Each way to choose a possible convention for each kind of value.

        One convention is enough for a kind that has no ambiguous cell.
        """
        candidates = [
            conventions if kind in ambiguous_kinds else conventions[:1]
            for kind, conventions in self._possible_conventions.items()
        ]
        for combination in product(*candidates):
            yield dict(zip(self._possible_conventions, combination, strict=True))

    def _pick(self, pair: Meanings, conventions: dict[str, int]) -> Value | None:
        """The one of a cell's two meanings that it has under these conventions.

        A cell that can only be read the other way is read that way, unless the user chose.
        """
        first, second = pair
        either = first or second
        if not either or first == second:
            return either
        value = pair[conventions[either.kind]]
        if value or either.kind in self._stated_kinds:
            return value
        return either

    def _narrow_conventions(self) -> None:
        """Settle on a convention wherever all the cells that have only one meaning agree on it."""
        votes: dict[str, set[int]] = {kind: set() for kind in _CHOICES}
        has_plain_integer = False
        has_ambiguous_point = False
        for cell in self._survey():
            first, second = meanings(self.decoded(cell))
            if first and second:
                if cell.isdecimal():
                    has_plain_integer = True
                if first != second and "." in cell:
                    has_ambiguous_point = True
            elif first:
                votes[first.kind].add(0)
            elif second:
                votes[second.kind].add(1)
        # If a column also has a plain integer such as 900, its "1,200" is taken for twelve hundred,
        # and not for 1.2 with three decimals. That settles nothing if a cell is like "1.125", which
        # may well be a fraction.
        if not votes["number"] and has_plain_integer and not has_ambiguous_point:
            votes["number"].add(0)

        for kind, conventions in votes.items():
            if len(conventions) == 1 and kind not in self._stated_kinds:
                self._possible_conventions[kind] = list(conventions)
        self._is_narrowed = True

    def _ambiguity_error(self, ambiguous_cells: Sequence[_AmbiguousCell]) -> RobustgramError:
        """The error that shows a cell whose convention is still open, and asks for a choice."""
        cell, first, second = next(
            ambiguous
            for ambiguous in ambiguous_cells
            if len(self._possible_conventions[ambiguous.first.kind]) > 1
        )
        option, (first_setting, second_setting), description = _CHOICES[first.kind]
        return RobustgramError(
            f"The column {self.name!r} may have {description}, and the result depends on which is "
            f"meant: {cell!r} is {as_written(first)} with --{option} {first_setting}, and "
            f"{as_written(second)} with --{option} {second_setting}. Give the option that fits "
            "your table."
        )
