import pandas
import pytest

from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.queries.lists import read_pairs, read_words
from robustgram.training.synonyms import read_synonyms

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["mill", "new york", "pond"]


@pytest.fixture
def file(tmp_path):
    def file(text, name="list.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return file


@pytest.mark.parametrize("name", ["list.csv", "list.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "mill\nnew york\npond\n",
        "mill, new york\npond\n",
        "item,mean,sd\nmill,1.5,0.2\nnew york,2,NA\npond,3,0.1\n",
        "Wert;Wort\n1,5;mill\n2,5;new york\n12%;pond\n",
        "mill\t12\nnew york\t1,200\npond\t3\n",
        "kind,word,near\nplace,mill,a; b\ntown,new york,c; d\nwater,pond,\n",
        pandas.Series(WORDS).to_csv(),
        pandas.DataFrame({"noun": WORDS}, index=[7, 3, 9]).to_csv(),
        '"x"\n"1" "mill"\n"2" "new york"\n"3" "pond"\n',
    ],
)
def test_only_the_words_of_a_table_are_words(file, text, name):
    assert read_words(file(text, name)) == WORDS


def test_words_that_look_like_a_header_or_a_row_number_stay(file):
    assert read_words(file("war\nterm\noffice\n")) == ["war", "term", "office"]
    assert read_words(file("item,count\n1,9\n2,8\n")) == ["1", "2"]
    assert read_words(file("1,2\n3,4\n")) == ["1", "2", "3", "4"]
    assert read_pairs(file("1,7\n2,9\n")) == [("1", "7"), ("2", "9")]


@pytest.mark.parametrize("text", ["noun,kind,mean\na,b,1\nc,d,2\n", "sku,mean\n7,0.5\n8,0.1\n"])
def test_a_table_with_no_clear_column_asks_which(file, text):
    with pytest.raises(RobustgramError, match=r"list.csv is a table.*unclear which column"):
        read_words(file(text))


def test_columns_that_all_hold_words_are_taken_with_a_warning(file):
    with pytest.warns(RobustgramWarning, match="every column"):
        assert len(read_words(file("a,b\nc,d\ne,f\n"))) == 6


def test_row_numbers_are_no_synonyms(file):
    groups = [["big", "large"], ["small", "little"]]
    assert read_synonyms(file(pandas.DataFrame(groups).to_csv())) == groups


def test_pairs_are_picked_by_columns(file):
    assert read_pairs(file("kind,f,m\nx,she,he\n"), ["m", 2]) == [("he", "she")]
    with pytest.raises(RobustgramError, match="--columns picks from a file"):
        read_pairs([("she", "he")], [1, 2])


@pytest.mark.parametrize(
    "text",
    [
        'sep=,\nword\nmill\n""\n"new york"\npond\n',
        'word,note\nmill,"a ""big""\n\none, old"\nnew york,\npond,small\n',
        ",ratings,\nitem,mean,sd\nmill,1,2\nnew york,1,2\npond,1,2\n",
    ],
)
def test_tables_as_spreadsheets_save_them(file, text, recwarn):
    assert read_words(file(text)) == WORDS


@pytest.mark.parametrize("text", ["item\nmill\npond\n", "kind,item\nplace,mill\nwater,pond\n"])
def test_a_header_that_may_be_a_word_is_shown(file, text):
    with pytest.warns(RobustgramWarning, match="for a header"):
        assert read_words(file(text)) == ["mill", "pond"]
