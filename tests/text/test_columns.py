"""A column is read as numbers, dates or text, and the same way for every flag."""

import random
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest

from robustgram import RobustgramError, RobustgramWarning
from robustgram.options import resolve
from robustgram.text.cells import Cells
from robustgram.text.columns import read_column

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")
DATED = Path(__file__).parents[1] / "cases/dated.csv"


def column(cells, **options):
    return read_column("c", Cells.of(cells), resolve(options))


@pytest.fixture
def picked(encoded, tmp_path):
    def picked(cells, wanted, **options):
        rows = "".join(f"{cell}\tw{at}\n" for at, cell in enumerate(cells))
        (path := tmp_path / "t.tsv").write_text(f"c\ttext\n{rows}", "utf-8")
        return [cells[int(key[1:])] for key in encoded(path, where=f"c={wanted}", **options).keys]

    return picked


def test_the_letters_of_a_period(encoded):
    assert {*encoded(DATED, where="date=1790..1860").keys} >= {"barley", "harbours"}
    assert "radios" not in encoded(DATED, where="date=1790..1860").keys
    assert encoded(DATED, where="words=1000..").keys[-1] == "barley"
    with pytest.warns(RobustgramWarning, match="1 document whose 'year'.*'c. 1855'"):
        assert encoded(DATED, where="year=1900..").keys == ["late", "letter", "about", "radios"]


@pytest.mark.parametrize(
    ("wanted", "inside", "outside"),
    [
        ("1790", ["1790.0", "1790"], ["17900", "1791"]),
        ("1000..", ["1,200", "12 000", "1e3"], ["900", "-2,000"]),
        ("1..2", ["1,200", "1,5"], ["900"]),
        ("1000..", ["1.200", "1.200.000"], ["900"]),
        ("1800-03..1800-04-02", ["March 3, 1800", "2nd of April 1800", "14. März 1800"], ["1801"]),
        ("1800-02", ["01/02/1800"], ["02/01/1800", "30/01/1800"]),
        ("1800-02", ["02/01/1800"], ["01/02/1800", "01/30/1800"]),
        ("1800", ["01/02/1800", "1800", "1800-12-31T23:59:59.5Z"], ["02/01/1801"]),
        ("100 BC..AD 14", ["15 March 44 BC", "-63", "-0031-09-02", "9 CE"], ["101 BCE", "79"]),
        ("..1100", ["1066-10-14", "25 Dec 800"], ["1215-06-15"]),
        ("1790..1819", ["1790s", "1800-1805", "1810Q2"], ["1820s"]),
        ("8:00..12:00", ["9:30", "11:00 AM"], ["1:00 PM"]),
        ("a..m", ["Adams", "Monroe"], ["Polk"]),
        ("n.d.", ["n.d."], ["1800"]),
        ("1700000000000000001", ["1700000000000000001"], ["1700000000000000002"]),
    ],
)
def test_cells_are_compared_as_what_they_are(picked, wanted, inside, outside):
    assert picked(inside + outside, wanted) == inside


@pytest.mark.parametrize("unfit", ["undated", "", "31/02/1950", "1900"])
def test_cells_that_cannot_be_placed_are_counted(picked, unfit):
    with pytest.warns(RobustgramWarning, match="2 documents whose 'c' cannot be placed"):
        assert picked([unfit, "1950", unfit, "1800"], "1900-06..") == ["1950"]


@pytest.mark.parametrize(
    ("cells", "wanted", "option", "ways"),
    [
        (["01/02/1800", "02/01/1800"], "1800-02", "dates", ["day-first", "month-first"]),
        (["1,200", "1.200"], "1000..", "decimal", ["point", "comma"]),
    ],
)
def test_two_readings_that_differ_are_not_guessed(picked, cells, wanted, option, ways):
    for read in (lambda: picked(cells, wanted), lambda: column(cells)):
        with pytest.raises(RobustgramError, match=f"--{option} {ways[0]}.*--{option} {ways[1]}"):
            read()
    for way, cell in zip(ways, cells, strict=True):
        assert picked(cells, wanted, **{option: way}) == [cell]


def test_doubtful_centuries_and_ends_are_named(picked):
    with pytest.warns(RobustgramWarning, match="two digits"):
        assert picked(["14-Mar-21", "14/03/99"], "2000..") == ["14-Mar-21"]
    with pytest.raises(RobustgramError, match="'186o' cannot be read"):
        picked(["1800"], "1790..186o")


def test_kinds_labels_and_values():
    with pytest.warns(RobustgramWarning, match="numbers, apart from 1 cell such as 'c. 1855'"):
        years = column(["1790.0", "1790", "", "c. 1855", "44 BC"])
    assert (years.kind, years.labels) == ("number", ["1790", "1790", "", "", "44 BC"])
    np.testing.assert_array_equal(years.values, [1790, 1790, np.nan, np.nan, -44])
    assert years.matching("1700..").tolist() == [True, True, False, False, False]
    mixed = column(["1801", "2 July 1801", "15 March 44 BC"])
    assert [*map(mixed.show, mixed.values)] == ["1801-01-01", "1801-07-02", "-0044-03-15"]
    assert mixed.values[1] == pytest.approx(1801.5, abs=0.01)
    names = column(["May", "may ", "NA", "1"])
    assert (names.kind, names.labels) == ("text", ["May", "May", "NA", "1"])


@pytest.mark.parametrize(
    "form", ["{0}", "{0:%d/%m}/{1}", "{0:%m-%d}-{1}", "{0:%B %d}, {1}", "{0:%d-%b}-{1} 10:05 PM"]
)
def test_dates_read_back_however_they_are_written(form):
    draw = random.Random(form)
    days = [date(100, 1, 1) + timedelta(draw.randrange(700_000)) for _ in range(200)]
    read = column([form.format(day, day.year) for day in days])
    assert [*map(read.show, read.values)] == [*map(str, days)]
