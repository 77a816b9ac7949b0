import random
from pathlib import Path

import pandas
import pytest

from robustgram import RobustgramError, RobustgramWarning
from robustgram.text.word_pairs import read_judgements

CASES = Path(__file__).parents[1] / "cases"
PAIRS = [["mill", "barley"], ["heron", "pond"], ["mill", "heron"], ["barley", "pond"]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "test.txt").write_bytes(text.encode(encoding))
        return read_judgements(tmp_path / "test.txt")

    return read


@pytest.mark.parametrize("seed", range(80))
def test_pairs_read_the_same_however_they_were_saved(read, seed):
    draw = random.Random(seed)
    delimiter = draw.choice(["\t", ",", ";", " ", ", ", "   "])
    words = ["King", "café", "don't", "1990", "null"] + ["new york"] * bool(delimiter.strip(" "))
    rows = [draw.choices(words, k=2) for _ in range(draw.randint(1, 9))]
    scores = [draw.randint(-40, 40) / 4 for _ in rows]
    quoted = delimiter.strip(" ") and draw.random() < 0.3
    point = draw.choice(".,") if quoted or "," not in delimiter else "."
    cells = [
        [*row, str(score).replace(".", point)] for row, score in zip(rows, scores, strict=True)
    ]
    cells = (
        draw.choice([[], [["Word1", "Word2", "Mean"]], [["Ratings"], ["a", "b", "score"]]]) + cells
    )
    lines = [delimiter.join(f'"{cell}"' if quoted else cell for cell in row) for row in cells]
    lines.insert(draw.randint(0, len(lines)), draw.choice(["", "# a note, here", delimiter * 2]))
    found = read(
        draw.choice(["\n", "\r\n", "\r"]).join(lines), draw.choice(["utf-8-sig", "utf-16"])
    )
    assert (found.rows, found.scores) == (rows, scores)


@pytest.mark.parametrize("text", [": royal\nman king woman queen\n", "man,king,woman,queen"])
def test_analogies(read, text):
    found = read(text)
    assert (found.rows, found.scores) == ([["man", "king", "woman", "queen"]], None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("a,1\nb,2\n", "line 1: found a score but only one word"),
        ("a\tb\t1\nc\td\thigh\n", "line 2: the score 'high'"),
        ("a\tb\t1\nc\td\tinf\n", "line 2: the score 'inf'"),
        ("a\tb\t1\nc\td\n", "line 2: found 2 columns"),
        ("a,b,1\nc,d,2,5\ne,f,3\n", "line 2: found 4 columns"),
        ("a\tb\t1\t2\n", "line 1: cannot tell which of 4 columns"),
        ("word1,word2,pos,note\na,b,N,ok\n", "line 1: cannot tell which of 4 columns"),
        ("a\tb\tc\td\t1\n", "no line has three columns"),
        (": s\na b c d\na b c\n", "line 3: found 3 columns"),
    ],
)
def test_what_cannot_be_read_is_placed(read, text, message):
    with pytest.raises(RobustgramError, match=f"test.txt.*{message}"):
        read(text)


def test_a_first_pair_without_a_score_is_not_dropped_in_silence(read):
    with pytest.warns(RobustgramWarning, match="left out 1 pair with no score, on lines 1"):
        assert read("tiger,cat,n/a\nking,queen,9\n").rows == [["king", "queen"]]


@pytest.mark.parametrize("columns", [[3, 4, 5], ["Yo1", "yo2", "score"]])
def test_columns_are_picked_from_a_wide_file(tmp_path, columns):
    (tmp_path / "t").write_text(
        "en1;en2;yo1;yo2;Score\nking;;ọba;ayaba;8,5\ncat;dog;ológbò;ajá;\n", "utf-8"
    )
    with pytest.warns(RobustgramWarning, match="1 pair with no score, on lines 3"):
        found = read_judgements(tmp_path / "t", columns)
    assert (found.rows, found.scores) == ([["ọba", "ayaba"]], [8.5])
    with pytest.raises(RobustgramError, match="no header with 'de1'"):
        read_judgements(tmp_path / "t", ["de1", 2, 3])


def test_the_standard_test_files_are_read_whole(data):
    for path in [*data.glob("similarity/*"), data / "analogy/questions-words.txt"]:
        lines = [line for line in path.read_text().splitlines() if not line.startswith(":")]
        assert len(read_judgements(path).rows) == len(lines)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", ["operating running", "score goal", "sword1 w10", "rating score"])
def test_a_first_pair_is_no_header(read, first):
    assert read(f"{first}\nshe he\n").rows == [first.split(), ["she", "he"]]
    assert read(f"Word1 Word2\n{first}\n").rows == [first.split()]


@pytest.mark.parametrize("name", ["pairs-index.csv", "pairs-empty-row.csv"])
def test_row_numbers_are_left_out(name):
    found = read_judgements(CASES / name)
    assert (found.rows, found.scores) == (PAIRS, [7.5, 8, 1.2, 2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scored", [False, True])
@pytest.mark.parametrize(
    "how", [{}, {"index": False}, {"header": False}, {"sep": "\t"}, {"sep": " ", "quoting": 2}]
)
def test_pairs_as_pandas_and_r_save_them(read, how, scored):
    frame = pandas.DataFrame([[*pair, 0.5][: 2 + scored] for pair in PAIRS])
    found = read(frame.to_csv(**how))
    assert (found.rows, found.scores) == (PAIRS, [0.5] * 4 if scored else None)


def test_a_title_of_two_words_is_no_pair(read):
    with pytest.warns(RobustgramWarning, match="line 1: took 'My pairs.*title"):
        assert read("My pairs\t\nshe\the\nher\thim\n").rows == [["she", "he"], ["her", "him"]]
    assert read("she,he,７．５\n").scores == [7.5]


def test_items_that_are_named_like_a_header_stay(read):
    assert len(read("item1,item2\nitem7,item1\n").rows) == 2


@pytest.mark.parametrize("first_line", ["\u3000", '" "," "'])
def test_a_first_line_without_cells_is_refused_by_its_number(read, first_line):
    with pytest.raises(RobustgramError, match="line 1: found 0 columns"):
        read(f"{first_line}\nmill,barley,1\nheron,pond,2\n")
