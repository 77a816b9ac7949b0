"""Files find their rows in a table that describes them."""

import io
import zipfile

import pytest

from robustgram import RobustgramError

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")


@pytest.fixture
def by_eve(lines, put):
    folder = put("c/1.txt", "one").parent
    put("c/2.txt", "two")
    return lambda table, **more: lines(folder, metadata=put("m.csv", table), where="by=Eve", **more)


@pytest.mark.parametrize(
    "table",
    [
        "n,source,by\n1,2.txt,Eve\n2,1.txt,Zoë\n",
        "n,file,by\n1,2,Eve\n2,1,Zoë\n",
        ",id,by\n1,2,Eve\n2,1,Zoë\n",
        "volume,id,by\n1,2,Eve\n1,1,Zoë\n",
        "n,source,by\n1,2.xml,Eve\n2,1.xml,Zoë\n",
        "answers,source,by\n1.txt,2.txt,Eve\n,1.txt,Zoë\n",
    ],
)
def test_row_numbers_are_not_taken_for_names(by_eve, table):
    assert by_eve(table) == ["two"]


def test_two_columns_that_fit_are_asked_about(by_eve):
    table = "n,id,by\n1,2,Eve\n2,1,Zoë\n"
    with pytest.raises(RobustgramError, match=r"both 'n' and 'id'.*--file-column"):
        by_eve(table)
    assert (by_eve(table, file_column="id"), by_eve(table, file_column="n")) == (["two"], ["one"])
    with pytest.raises(RobustgramError, match="seems to hold row numbers"):
        by_eve(",title,by\n1,b,Eve\n2,a,Zoë\n")


def test_another_ending_fits_only_if_no_file_has_it(lines, put):
    folder = put("c/a.txt", "one").parent
    put("c/a.xml", "<a>two</a>")
    with pytest.warns(match=r"no row for 1 file: 'a\.txt'"):
        assert lines(folder, metadata=put("m.csv", "file,by\na.xml,Eve\n"), where="by=Eve") == [
            "two"
        ]


def test_names_in_a_zip_that_are_utf8_without_saying_so(lines, put):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("MUUller.txt", "one")
    path = put("a.zip", content.getvalue().replace(b"MUUl", "Mül".encode()))
    assert lines(path, metadata=put("m.csv", "file,by\nMüller.txt,Eve\n"), where="by=Eve") == [
        "one"
    ]
