"""A column is read as numbers, dates or text, and the same way for every flag."""

import random
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pytest
from babel.dates import format_date

from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.design.cutting import groups_of_column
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
    names = column(["May", "may ", "None", "1"])
    assert (names.kind, names.labels) == ("text", ["May", "May", "None", "1"])


@pytest.mark.parametrize(
    "form", ["{0}", "{0:%d/%m}/{1}", "{0:%m-%d}-{1}", "{0:%B %d}, {1}", "{0:%d-%b}-{1} 10:05 PM"]
)
def test_dates_read_back_however_they_are_written(form):
    draw = random.Random(form)
    days = [date(100, 1, 1) + timedelta(draw.randrange(700_000)) for _ in range(200)]
    read = column([form.format(day, day.year) for day in days])
    assert [*map(read.show, read.values)] == [*map(str, days)]


@pytest.mark.parametrize("marker", ["NA", "#N/A", "NaN", "NULL", "#REF!"])
def test_what_programs_write_for_no_value_is_no_label(marker):
    cells = ["Hill", marker, "Dale", marker]
    with pytest.warns(RobustgramWarning, match="in 2 cells, which is taken for a missing value"):
        read = column(cells)
    assert read.labels == ["Hill", "", "Dale", ""]
    assert read.matching(marker).tolist() == [False, True, False, True]
    assert column(cells, where=[f"c={marker}", "c=Hill"]).labels == cells


def test_namibia_is_a_country():
    with pytest.warns(RobustgramWarning, match="Namibia"):
        assert column(["ZA", "NA", "BW"]).labels == ["ZA", "NA", "BW"]


@pytest.mark.parametrize(
    "cells",
    [["1.1", "1.10", "1.2"], ["07", "7", "8"], [f"170000000000000000{n}" for n in range(3)]],
)
def test_codes_that_are_one_number_stay_apart(picked, cells):
    read = column(cells)
    assert read.labels == cells
    assert sorted(groups_of_column(read, None, resolve({})).names) == sorted(cells)
    assert picked(cells, cells[1]) == [cells[1]]


def test_one_number_in_two_spellings_is_one_group(picked):
    assert groups_of_column(column(["1790", "1790.0", "1791"]), None, resolve({})).names == [
        1790,
        1791,
    ]
    assert picked(["1.50", "2.50"], "1.5") == ["1.50"]


def test_numbers_past_what_arithmetic_can_hold():
    with pytest.warns(RobustgramWarning, match="apart from 1 cell such as '1e999'"):
        read = column(["1", "1e999", "1e-317", "2"])
    np.testing.assert_array_equal(read.values, [1, np.nan, 0, 2])


@pytest.mark.parametrize("form", ["%Y%m", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S"])
def test_dates_that_are_packed_as_digits(form):
    draw = random.Random(form)
    days = [date(draw.randrange(1500, 2025), draw.randrange(1, 13), 1) for _ in range(50)]
    read = column([day.strftime(form) for day in days])
    assert [*map(read.show, read.values)] == [*map(str, days)]


def test_ids_of_six_digits_are_no_months():
    assert column(["201901", "201912", "201913"]).kind == "number"


LANGUAGES = "de fr es pt it nl sv da fi pl cs hr hu ro ru uk el tr ar he hi id ko ja zh vi sw cy lt"


@pytest.mark.parametrize("language", LANGUAGES.split())
@pytest.mark.parametrize("length", ["long", "full"])
def test_dates_in_words(language, length):
    days = [date(1850 + 7 * month, month, 2 * month) for month in range(1, 13)]
    read = column([format_date(day, length, language) for day in days])
    assert [*map(read.show, read.values)] == [*map(str, days)]


@pytest.mark.parametrize(
    ("cell", "first", "last"),
    [
        ("Nov. 1863 – März 1864", "1863-11-01", "1864-03-31"),
        ("30 Nov - 2 Dec 1863", "1863-11-30", "1863-12-02"),
        ("May to June 1863", "1863-05-01", "1863-06-30"),
        ("3 fevrier 1863", "1863-02-03", "1863-02-03"),
        ("Tues., Sept. 1st, 1863", "1863-09-01", "1863-09-01"),
    ],
)
def test_ranges_and_loose_spellings(cell, first, last):
    read = column([cell, "1800-01-01", "1801-01-01"])
    assert [*map(read.show, read.spans[0])] == [first, last]


@pytest.mark.parametrize("huge", ["1e30", "-1e99", "9" * 100, "1" * 40 + ".5"])
def test_a_huge_number_is_read(picked, huge):
    cells = [huge, "2", "3"]
    numbers = column(cells)
    assert numbers.kind == "number"
    assert numbers.exact[numbers.codes].tolist() == [float(huge), 2, 3]
    assert picked(cells, huge) == [huge]


@pytest.mark.parametrize("start", ["1" * 99, "-" + "1" * 40])
def test_long_numbers_that_differ_in_the_last_digit_stay_apart(picked, start):
    cells = [start + "1", start + "2"]
    assert column(cells).names[:2] == cells
    assert picked(cells, cells[1]) == [cells[1]]


def test_a_year_of_two_digits_is_never_in_the_future():
    soon = date.today() + timedelta(40)
    with pytest.warns(RobustgramWarning, match="--century"):
        read = column([f"14/3/{(soon.year + 1) % 100:02}", f"28/{soon:%m/%y}"])
    assert read.values.max() < soon.year - 90
    told = column(["14/3/61", "15/3/62"], century=1800)
    assert [*map(told.show, told.values)] == ["1861-03-14", "1862-03-15"]


@pytest.mark.parametrize("cells", [["14/3/14", "14/3/58"], ["14/3/61", "1858-01-01"]])
def test_a_century_that_the_column_leaves_open_is_asked_for(picked, cells):
    for read in (lambda: column(cells), lambda: picked(cells, "1900..")):
        with pytest.raises(RobustgramError, match="--century 1900"):
            read()


@pytest.mark.parametrize("unknown", ["99999999", "20190229"])
def test_one_misfit_does_not_undo_a_column_of_packed_dates(picked, unknown):
    with pytest.warns(RobustgramWarning, match="cannot be placed"):
        assert picked(["18540311", "18550000", "20190101", unknown], "2000..") == ["20190101"]


def test_packed_dates_with_the_year_last(picked):
    assert picked(["11031854", "25122019", "1022019"], "2019-02") == ["1022019"]


@pytest.mark.parametrize(
    "cells", [["1790s", "1850s", "1860s"], ["1773..1775", "1801..1802", "1850..1851"]]
)
def test_a_column_of_periods_can_be_cut_into_steps(cells):
    groups = groups_of_column(column(cells), 100, resolve({}))
    assert (groups.names, groups.codes.tolist()) == ([1700, 1800], [0, 1, 1])
