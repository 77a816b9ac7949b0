"""A result carries the question that produced it, and every warning that applies to it."""

import json
import pickle
import warnings
from dataclasses import asdict

import pytest

import robustgram
from robustgram import RobustgramWarning
from robustgram.analysis.results.passages import Passage, Passages

QUESTIONS = {
    "compare": {"by": "side", "words": ["a0", "zzz"]},
    "regress": {"formula": "side", "words": ["a0", "zzz"]},
    "trace": {"by": "side", "words": ["a0", "zzz"]},
    "senses": {"by": "side", "words": ["a0", "zzz"], "kinds": 2},
}


@pytest.fixture(scope="module")
def table(made_up):
    """Its last document is a copy of its first."""
    texts = made_up.documents(0, 60)
    return made_up.table(side=["a", "b"] * 30 + ["a"], text=[*texts, texts[0]])


def ask(question, *args, **kwargs):
    """The result, and the warnings that were shown."""
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always", RobustgramWarning)
        result = question(*args, **kwargs)
    return result, [str(warning.message) for warning in shown]


@pytest.mark.parametrize(("name", "arguments"), QUESTIONS.items())
def test_a_result_has_its_question_and_its_warnings(table, made_up, name, arguments):
    result, shown = ask(getattr(robustgram, name), table, model=made_up.model, **arguments)
    assert result.warnings == shown
    assert any("lacks 1 word: 'zzz'" in message for message in shown)
    assert sum("Repeated text" in message for message in shown) == 1

    corpus_name = "a" if name == "compare" else "corpus"
    expected = {corpus_name: str(table), "model": "<Model>", **arguments}
    assert json.loads(json.dumps(asdict(result.question))) == {
        "command": name,
        "arguments": expected,
    }
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, copy.question, copy.warnings) == (result, result.question, result.warnings)


def test_reused_work_still_gives_its_warnings_to_the_result(table, made_up):
    study = robustgram.Study(table, model=made_up.model)
    first, _ = ask(study.trace, "a0", by="side")
    second, shown = ask(study.trace, "a1", by="side")
    assert "Repeated text" in first.warnings[0]
    assert (second.warnings, shown) == (first.warnings, [])


def test_a_warning_from_the_thread_that_reads_is_in_the_result(tmp_path):
    (tmp_path / "a.txt").write_text("The king spoke.")
    (tmp_path / "b.txt").write_bytes(b"The king \xff spoke.")
    result, shown = ask(robustgram.concordance, tmp_path, "king", skip_bad_files=True)
    assert result.warnings == shown
    assert "b.txt" in shown[0]


def test_a_result_does_not_hold_texts_that_were_in_memory():
    result = robustgram.concordance(["The King spoke.", "A queen."], "king", width=5)
    assert result.question.arguments == {"corpus": "<list>", "word": "king", "width": 5}


def test_a_report_gives_each_warning_once(table, made_up, tmp_path):
    _, shown = ask(robustgram.report, made_up.model, tmp_path / "p.html", corpus=table, by="side")
    assert sum("Repeated text" in message for message in shown) == 1


def test_columns_whose_names_clash_are_all_kept():
    cells = {"file": "first", "file (metadata)": "second"}
    passages = Passages([Passage("a.txt", 1, "", "war", "", cells)], totals={}, files=1)
    (row,) = passages.to_dicts()
    assert row["file"] == "a.txt"
    assert {"first", "second"} <= set(row.values())
