"""Spelling variants: what is suggested, the warning under a result, and the file for --replace."""

import csv
import io
import json
import random

import pytest
from typer.testing import CliRunner

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.questions import variants as variants_module
from robustgram.analysis.senses.spelling.letters import pair_of
from robustgram.analysis.senses.spelling.replacements import commonest_spellings
from robustgram.analysis.senses.spelling.search import VariantSearch
from robustgram.cli.app import app

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")

# Each word with the word that comes before it. Old texts write ey for ei.
RESPELT = {"freiheit": "die", "zwei": "nur", "beide": "wir", "meinen": "sie", "drei": "alle"}
# Any text has each of these with and without an s, between the same words.
INFLECTED = ["auto", "hotel", "park", "sofa", "kino"]
# Old texts have the second of each pair and new texts the first, but beside other words.
UNRELATED = [("bank", "bunk"), ("hand", "hund"), ("last", "lust"), ("wand", "wund")]
PLANTED = {(word, word.replace("ei", "ey", 1)) for word in RESPELT}


def make_text(draw, is_old):
    lines = []
    for word, before in RESPELT.items():
        spelling = word.replace("ei", "ey", 1) if is_old else word
        lines += [f"{before} {spelling} {draw.choice(['ist', 'kommt'])}"] * draw.randint(1, 3)
    for word in INFLECTED:
        lines += [f"das {word}{draw.choice(['', 's'])} dort" for _ in range(draw.randint(1, 2))]
    for new_word, old_word in UNRELATED:
        lines.append(f"oben {old_word} links" if is_old else f"unten {new_word} rechts")
    draw.shuffle(lines)
    return "\n".join(lines)


def make_texts(seed=0):
    """Twenty old texts, and then forty new ones."""
    draw = random.Random(seed)
    return [make_text(draw, is_old=number < 20) for number in range(60)]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("plays") / "plays.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("year", "text"), *enumerate(make_texts(), 1780)])
    return path


@pytest.fixture(scope="module")
def study(table):
    return robustgram.Study(table, dim=4, epochs=1, shrink=0.1, tie=0.1, min_count=1)


def uses_of(text):
    return sum(each.count(text) for each in make_texts())


def hints_of(result):
    return [warning for warning in result.warnings if "spell" in warning]


def run(*arguments):
    return CliRunner().invoke(app, ["variants", *map(str, arguments)], catch_exceptions=False)


# What is suggested


@pytest.mark.parametrize("seed", range(10))
def test_respelt_words_are_found_and_inflected_or_unrelated_ones_are_not(seed):
    found = robustgram.variants(make_texts(seed))
    assert {(row.word, row.variant) for row in found} == PLANTED


def test_a_row_has_the_counts_and_the_query(study):
    (row,) = study.variants("Freyheit")
    assert (row.word, row.count) == ("freyheit", uses_of("freyheit"))
    assert (row.variant, row.variant_count) == ("freiheit", uses_of("freiheit"))
    assert (row.change, row.query) == ("i/y", "freyheit|freiheit")


def test_a_long_list_gets_the_same_rows_as_a_short_one(study, monkeypatch):
    singly = study.variants(["*ei*", "zwey"])
    monkeypatch.setattr(variants_module, "_MOST_WORDS_SOUGHT_SINGLY", 0)
    assert study.variants(["*ei*", "zwey"]) == singly
    assert {row.word for row in singly} == {*RESPELT, "freyheit", "zwey"}


def test_frequent_words_are_judged_on_a_sample(monkeypatch):
    monkeypatch.setattr("robustgram.analysis.senses.spelling.search._MOST_USES_OF_PAIR", 50)
    assert {(row.word, row.variant) for row in robustgram.variants(make_texts())} == PLANTED


def test_the_forms_of_one_word_do_not_vouch_for_each_other():
    texts = ["the king came\nthe kings came\nthe kingly came"] * 30
    texts += ["the kind came\nthe kinds came\nthe kindly came"] * 30
    assert robustgram.variants(texts) == []


def test_one_text_gives_no_evidence_and_no_error():
    assert robustgram.variants(["\n".join(make_texts())]) == []


def test_line_breaks_in_tokens_do_not_shift_the_words():
    found = robustgram.variants(make_texts(), tokenizer=lambda text: ["a\nb", *text.split()])
    assert {(row.word, row.variant) for row in found} == PLANTED


def test_an_option_of_training_is_refused(table):
    with pytest.raises(RobustgramError, match="does not use dim"):
        robustgram.variants(table, dim=5)


# The warning


def test_a_result_names_the_variant_and_the_query_that_includes_it(study):
    with pytest.warns(RobustgramWarning, match="freyheit"):
        (hint,) = hints_of(study.concordance("freiheit"))
    assert f"'freyheit' ({uses_of('freyheit')} uses)" in hint
    assert hint.endswith('ask for "freiheit|freyheit".')
    assert hints_of(study.uses("freiheit")) == [hint]
    assert hints_of(study.trace(by="year", step=30, words="freiheit")) == [hint]


@pytest.mark.parametrize(
    ("query", "added"),
    [
        ("freih*", ["freyheit"]),
        ("zwei|zwey|drei", ["drey"]),
        ("die freiheit", ["die freyheit"]),
        ("die freih*", ["die freyheit"]),
        ("nur zwei|drei", ["nur zwey", "drey"]),
    ],
)
def test_the_suggested_query_adds_the_missing_uses_and_gets_no_hint(study, query, added):
    narrow = study.concordance(query)
    wider_query = "|".join([query, *added])
    assert hints_of(narrow)[0].endswith(f'"{wider_query}".')
    wide = study.concordance(wider_query)
    assert len(wide) == len(narrow) + sum(map(uses_of, added))
    assert hints_of(wide) == []


@pytest.mark.parametrize("words", ["fre[iy]heit", ["freiheit", "freyheit"], "auto", "hand"])
def test_a_query_that_misses_nothing_gets_no_hint(study, words):
    assert hints_of(study.uses(words)) == []


def test_a_long_list_is_checked_in_part_and_says_so(study, monkeypatch):
    checked = []
    pairs_of_word = VariantSearch.pairs_of_word

    def recording(search, word_id, most_tried):
        checked.append(word_id)
        return pairs_of_word(search, word_id, most_tried)

    monkeypatch.setattr(VariantSearch, "pairs_of_word", recording)
    words = [
        *RESPELT,
        *RESPELT.values(),
        *INFLECTED,
        *(word for pair in UNRELATED for word in pair),
    ]
    *detailed, others, limit = hints_of(study.uses(words))
    assert len(detailed) == 3
    assert "'meinen', 'drei'" in others
    assert limit.startswith(f"Only {len(checked)} of the {len(words)} words")


def test_nothing_is_told_of_documents_that_where_leaves_out(study, tmp_path):
    assert hints_of(study.concordance("freiheit"))  # the whole study has now searched
    assert study.variants(where="year=1800..") == []
    assert hints_of(study.concordance("freiheit", where="year=1800..")) == []
    page = tmp_path / "page.html"
    study.report(page, by="year", step=20, words="freiheit", where="year=1800..")
    assert "freyheit" not in page.read_text("utf-8")


# The file for --replace


@pytest.mark.parametrize("name", ["spellings.txt", "spellings.csv"])
def test_the_saved_file_joins_the_spellings(table, tmp_path, name):
    path = tmp_path / name
    assert run(table, "-o", path, "--top", 1).exit_code == 0
    joined = robustgram.concordance(table, "freiheit", replace=path)
    assert len(joined) == uses_of("freiheit") + uses_of("freyheit")
    assert robustgram.variants(table, replace=path) == []


def test_an_edited_file_and_the_corpus_are_not_replaced(table, tmp_path):
    path = tmp_path / "spellings.txt"
    for _ in range(2):
        robustgram.variants(table, output=path)
    path.write_text("zwey,zwei\n", "utf-8")
    for output in (path, table):
        with pytest.raises(RobustgramError, match="would be lost"):
            robustgram.variants(table, output=output)
    further = robustgram.variants(table, replace=path, output=tmp_path / "more.txt")
    assert "only further suggestions" in further.warnings[-1]


def test_a_chain_of_spellings_ends_at_the_commonest():
    pairs = [pair_of(9, "heyrath", 5, "heirath"), pair_of(5, "heirath", 2, "heirat")]
    assert commonest_spellings(pairs) == {5: 2, 9: 2}


# The command


def test_the_command_prints_for_people_and_for_programs(table):
    assert "freiheit|freyheit" in run(table).stdout
    rows = json.loads(run(table, "--json").stdout)
    assert rows == robustgram.variants(table).to_dicts()
    cells = list(csv.DictReader(io.StringIO(run(table, "--csv", "--top", 2).stdout)))
    assert [row["query"] for row in cells] == [row["query"] for row in rows[:2]]


def test_the_command_says_what_finding_nothing_means(table):
    assert "There may still be some" in run(table, "--words", "auto").stdout
    header = run(table, "--words", "auto", "--csv").stdout
    assert header == "word,count,variant,variant_count,change,query\n"
