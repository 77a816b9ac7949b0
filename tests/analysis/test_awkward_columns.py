"""Columns and formulas that could give a wrong answer, a traceback, or no answer at all."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.design.far_values import far_values
from robustgram.analysis.statistics.discoveries import posterior_chances

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
CASES = Path(__file__).parents[1] / "cases/ordinary"
SIZE = 90


@pytest.fixture(scope="module")
def study(made_up):
    """The last third of the years, which is also the third party, swaps some words."""
    texts = made_up.documents(0, SIZE)
    texts[60:] = made_up.swapped(texts[60:])
    years = np.arange(1900, 1900 + SIZE)
    columns = {"year": years, "party": ["D", "R"] * 30 + ["W"] * 30, "empty": [""] * SIZE}
    columns |= {"dated": [9999, *years[1:]], "gappy": ["", *years[1:]]}
    columns |= {"exp": years, "center": columns["party"], "my col": years}
    columns |= {"huge": ["1e999", *years[1:]], "tiny": [f"{year}e-320" for year in years]}
    return robustgram.Study(made_up.table(**columns, text=texts), model=made_up.model)


def effect(study, formula, **more):
    (row,) = study.regress("a1", formula=formula, **more)
    return row.effect


def test_a_step_may_be_a_number_from_numpy(study):
    expected = study.trace("a1", by="year", step=30)
    assert study.trace("a1", by="year", step=np.int64(30)) == expected


def test_dates_that_are_wider_than_the_step_ask_for_a_larger_step(made_up):
    path = made_up.table(year=["1850-1869", "1870-1889"] * 5, text=made_up.documents(0, 10))
    with pytest.raises(RobustgramError, match="a larger --step"):
        robustgram.trace(path, "a1", by="year", step=10, model=made_up.model)


def test_a_curve_of_a_column_of_text_is_refused(study):
    with pytest.raises(RobustgramError, match="needs a column of numbers or dates"):
        effect(study, "bs(party.str.count('R'), df=3)")


def test_rs_missing_value_is_no_party():
    given = {"by": "party", "words": "order", "model": CASES / "na-group/vectors.txt"}
    with pytest.warns(RobustgramWarning, match="'NA' in 20 cells, which is taken for a missing"):
        (row,) = robustgram.compare(CASES / "na-group/speeches.csv", **given).changes
    assert (row.count_a, row.count_b, row.significant) == (20, 20, False)
    assert row.effect == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize("contrast", ["", ", contr.sum", ", contr.treatment(base='R')"])
def test_levels_that_are_not_listed_are_left_out(study, contrast):
    with pytest.warns(RobustgramWarning, match="Left out 30 documents of 'W'"):
        (row,) = study.regress("a1", formula=f"C(party{contrast}, levels=['R', 'D'])")
    assert (list(row.neighbours), row.significant) == (["R", "D"], False)
    assert effect(study, f"C(party{contrast})") == pytest.approx(effect(study, "party"), abs=1e-4)


@pytest.mark.parametrize("formula", ["{}", "np.log({})", "bs({}, df=4)", "center({})"])
def test_a_placeholder_is_named_and_counts_as_an_empty_cell(study, formula):
    with pytest.warns(RobustgramWarning, match="1 document whose 'dated' is '9999'"):
        found = effect(study, formula.format("dated"))
    assert found == pytest.approx(effect(study, formula.format("gappy")), abs=1e-4)
    assert found > 0.2


def test_a_far_value_stays_if_the_user_asks(study):
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Left out .* whose")
        kept = effect(study, "dated", where="dated=..9999")
    assert kept != pytest.approx(effect(study, "gappy"), abs=0.01)


def test_a_far_group_does_not_flatten_a_trend(made_up):
    texts = made_up.documents(0, 200)
    texts[100:190] = made_up.swapped(texts[100:190])
    table = made_up.table(year=[*range(1800, 1990), *[9999] * 10], text=texts)
    asked = {"by": "year", "step": 50, "against": "b3", "model": made_up.model}
    with pytest.warns(RobustgramWarning, match="Trends leave out '9950–9999'"):
        points = robustgram.trace(table, "a0|a1", **asked)
    assert points[0].trend > 0.2
    assert (points[-1].similarity is None, points[-1].trend) == (False, None)


@pytest.mark.parametrize(
    ("values", "far"),
    [
        ([*range(1800, 1900), 9999], [9999]),
        ([0, 0, *range(1800, 1900), 9999], [0, 0, 9999]),
        ([*[1, 2, 3, 4, 5] * 20, 99, 99], [99, 99]),
        ([*range(1800, 1900), *[-99] * 30], [-99] * 30),
        ([*range(1800, 1860), 1950], []),  # it is apart, but does not decide a slope
        ([*range(1800, 1810), *[2000] * 10], []),  # a second era
        ([*[0] * 99, 1], []),
        (np.random.default_rng(0).normal(size=1000), []),
    ],
)
def test_which_values_are_far(values, far):
    values = np.array(values, float)
    assert values[far_values(values)].tolist() == far


@pytest.mark.parametrize(
    ("formula", "plainly"),
    [
        ("np.log(exp)", "np.log(year)"),
        ("C(center)", "C(party)"),
        ('Q("my col")', "I(year)"),
        ("I(`my col` * 1e-200)", "I(year)"),
        ("C(party.str.lower())", "C(party)"),
        ("huge", "gappy"),
    ],
)
def test_any_name_and_number_can_stand_in_a_formula(study, formula, plainly):
    assert effect(study, formula) == pytest.approx(effect(study, plainly), abs=1e-4)


def test_a_nested_column_can_stand_in_a_formula():
    folder = CASES / "dotted-formula"
    given = {"formula": "C(meta.board)", "model": folder / "vectors.txt"}
    (row,) = robustgram.regress(folder / "posts.jsonl", "order", **given)
    assert row.effect == pytest.approx(1.07, abs=0.02)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("(a+b+c+d+e+f+g+h)**8", "too many terms"),
        ("*".join("abcdefghijklmnopqrstuvwxyz"), "too many terms"),
        ("bs(year, df=200000)", "up to 50"),
        ("poly(year, 10**6)", "up to 50"),
        ("bs(year, df=30):bs(exp, df=30)", "900 columns"),
        ("I(year * 9**9**9)", "Check I"),
        ("tiny", "only the value"),
        ("year + empty", "'empty' is empty in every document.*--formula"),
    ],
)
def test_what_cannot_be_worked_out_is_refused_at_once(study, formula, message):
    with pytest.raises(RobustgramError, match=message):
        effect(study, formula)


@pytest.mark.parametrize("flag", ["cluster", "control"])
def test_an_empty_column_is_blamed_by_its_own_flag(study, flag):
    with pytest.raises(RobustgramError, match=f"'empty' is empty in every document.*--{flag}"):
        study.compare(by="party", **{flag: "empty"})


def test_a_query_means_the_same_in_every_command(made_up, tmp_path):
    (tmp_path / "map.csv").write_text("a1,a2\na3,a1\n")
    table = made_up.table(side="ab" * 20, text=made_up.documents(0, 40))
    study = robustgram.Study(table, replace=tmp_path / "map.csv", model=made_up.model)
    for query in ("a1", "A1", "a3", "a2", "a1|a2", "a1*", "a1 a2", "a1 a*|b0"):
        counts = [point.count + point.repeats for point in study.trace(query, by="side")]
        assert sum(counts) == len(study.concordance(query))
        assert [row.count + row.repeats for row in study.frequency(query, by="side")] == counts
    with pytest.raises(RobustgramError, match="do not have it as a phrase"):
        study.trace("a1 zz", by="side")
    with pytest.raises(RobustgramError, match="with the texts themselves"):
        robustgram.study(study, tmp_path / "a.study", keep_case=True)


def test_a_long_document_is_one_document(made_up):
    texts = ["\n".join(made_up.documents(seed, 40)) for seed in range(2)]
    points = robustgram.trace(
        made_up.table(side="ab", text=texts), "a0", by="side", model=made_up.model
    )
    assert [(point.documents, "passages" in point.note) for point in points] == [(1, True)] * 2


def test_the_chance_that_a_word_differs_is_that_of_pounds_and_morris():
    random = np.random.default_rng(0)
    p = np.concatenate([random.uniform(size=30_000), random.beta(0.3, 1, 20_000), [0.01, 1]])
    density = 0.6 + 0.4 * 0.3 * p[-2:] ** -0.7
    assert posterior_chances(p)[-2:] == pytest.approx(1 - (0.6 + 0.4 * 0.3) / density, abs=0.02)


def test_codes_stay_apart_in_a_formula(made_up):
    table = made_up.table(section=["1.1", "1.10", "2.1"] * 20, text=made_up.documents(0, 60))
    with pytest.warns(RobustgramWarning, match="values counts as a group"):
        (row,) = robustgram.regress(table, "a0", formula="section", model=made_up.model)
    assert list(row.neighbours) == ["1.1", "1.10", "2.1"]
