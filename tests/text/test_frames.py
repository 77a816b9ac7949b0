"""pandas and Polars frames are read as the same table in a file would be."""

from datetime import datetime

import pandas
import polars
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")
either = pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame, polars.LazyFrame])
LETTERS = {"year": [1790, None, 1900], "Text": ["The old mill", None, "The new mill"]}


@either
def test_texts_are_picked_and_missing_cells_counted(lines, encoded, frame):
    with pytest.warns(RobustgramWarning, match="1 row where 'Text' is empty"):
        assert encoded(frame(LETTERS)).documents.tolist() == [0, 3, 3, 6]
    assert lines(frame(LETTERS), column="text", where={"year": 1900}) == ["the new mill"]
    with pytest.warns(RobustgramWarning, match="is empty"):
        found = robustgram.concordance(frame(LETTERS), "mill", by="year")
    assert [(passage.line, passage.group) for passage in found] == [(1, 1790), (3, 1900)]
    with pytest.raises(RobustgramError, match="no column named 'body'"):
        lines(frame(LETTERS), column="body")
    with pytest.raises(RobustgramError, match="--format does not apply"):
        lines(frame(LETTERS), format="csv")


@either
def test_events(lines, frame):
    times = [datetime(2024, 3, day) for day in (12, 1, 2, 3, 4)]
    events = {"item": [7, 8, None, 9, 5], "user": ["a", "a", "a", "b", None], "time": times}
    with pytest.warns(RobustgramWarning) as caught:
        found = lines(frame(events), column="item", group_by="user", order_by="time")
    assert found == ["8 7", "9"]
    assert [str(warning.message)[23:41] for warning in caught] == [
        "1 row where 'item'",
        "1 row where 'user'",
    ]


@either
def test_cells_that_are_token_lists(lines, frame):
    assert lines(frame({"tokens": [["New York", "b"], ["c"]]}), "|") == ["New York|b", "c"]


@pytest.mark.parametrize("series", [pandas.Series, polars.Series])
@pytest.mark.parametrize("cells", [["a b", None, "c"], [["a", "b"], None, ["c"]]])
def test_one_column(encoded, series, cells):
    with pytest.warns(RobustgramWarning, match="1 row where the column is empty"):
        assert encoded(series(cells)).documents.tolist() == [0, 2, 2, 3]


def test_a_named_index_is_a_column(lines):
    frame = pandas.DataFrame(LETTERS).set_index("year")
    assert lines(frame, where="year=1790") == ["the old mill"]
