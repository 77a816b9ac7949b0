from dataclasses import replace
from itertools import pairwise

import pytest
from matplotlib.figure import Figure

from robustgram import RobustgramWarning
from robustgram.analysis.results.comparison import Change, Comparison
from robustgram.analysis.results.senses import Senses, Share
from robustgram.analysis.results.trace import Point, Trace
from robustgram.reports import figures


def drawn(word, path):
    figure = Figure(figsize=(1, 1))
    figure.text(0, 0, word)
    figures.save(figure, path)


@pytest.mark.filterwarnings("error")
def test_a_character_that_the_usual_font_lacks_gets_another(tmp_path):
    drawn("の", tmp_path / "f.svg")  # Matplotlib's own STIX font has this one
    assert "LastResort" not in (tmp_path / "f.svg").read_text("utf-8")


def test_a_character_that_no_font_has_gets_one_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(figures, "_fonts", lambda: [("DejaVu Sans", range(128))])
    with pytest.warns(RobustgramWarning, match="boxes for '中', '文'.*Install") as caught:
        drawn("a 中文", tmp_path / "f.png")
    assert len(caught) == 1


@pytest.fixture
def figure_of(monkeypatch, tmp_path):
    """A function that plots a result, and returns the figure after it has been laid out."""
    saved = []
    monkeypatch.setattr(figures, "save", lambda figure, path: saved.append(figure))

    def plot(result):
        result.plot(tmp_path / "figure.svg")
        saved[-1].draw_without_rendering()
        return saved[-1]

    return plot


def texts(artists):
    return [artist.get_text() for artist in artists]


def legend_of(figure):
    (legend,) = figure.legends
    return texts(legend.get_texts())


def trace_of(spans, against=(None,), starts=None, poles=None):
    """A trace of "tax". Its groups are in order if they have `starts`."""
    points = []
    for group, span in zip(starts or spans, spans, strict=True):
        for number, target in enumerate(against):
            point = Point("tax", group, 30, 5.0, 10, target, None, None, None, [], "", span)
            if target:
                middle = 0.1 + 0.1 * number
                point = replace(point, similarity=middle, low=middle - 0.1, high=middle + 0.1)
                point = replace(point, usual_low=middle - 0.05, usual_high=middle + 0.05)
            points.append(point)
    return Trace(points, "year" if starts else "party", starts, poles=poles)


def assert_labels_are_apart(axes):
    ticks = [axes.transData.transform((x, 0))[0] for x in axes.get_xticks()]
    line_height = axes.get_xticklabels()[0].get_size() * axes.figure.dpi / 72
    assert min(right - left for left, right in pairwise(ticks)) > 1.4 * line_height


def test_each_target_has_a_panel_with_one_band_and_an_axis_has_its_poles(figure_of):
    poles = (["she", "vs"], ["he"])
    against = ["duty", "levy", "she, vs vs he"]
    trace = trace_of(["1950–1999", "2000–2049"], against, [1950, 2000], poles)
    trace.true_spans = {"2000–2049": "2000–2026"}
    figure = figure_of(trace)
    duty, levy, axis, rates = figure.axes
    assert [axes.get_title("left") for axes in figure.axes] == [
        "Similarity of “tax” to “duty”",
        "Similarity of “tax” to “levy”",
        "Position of “tax” between two poles",
        "Frequency of “tax”",
    ]
    assert legend_of(figure) == [
        "Similarity or position between the poles",
        "95% confidence interval",
        "How far 90% of words of similar frequency move",
        "Uses per million tokens",
    ]
    assert duty.get_ylim() == levy.get_ylim()
    band, intervals = duty.collections
    assert (len(band.get_paths()), len(intervals.get_segments())) == (1, 2)
    top, bottom = sorted(axis.texts, key=lambda text: -text.get_position()[1])
    assert texts([top, bottom]) == ["↑ More like she, vs", "↓ More like he"]
    assert axis.get_ylim()[0] == -axis.get_ylim()[1]
    assert texts(rates.get_xticklabels()) == ["1950–1999", "2000–2026"]


def test_every_group_without_an_order_is_labelled(figure_of):
    parties = [f"Party number {number}" for number in range(60)]
    figure = figure_of(trace_of(parties))
    (rates,) = figure.axes
    assert texts(rates.get_xticklabels()) == parties
    assert_labels_are_apart(rates)
    assert legend_of(figure) == ["Uses per million tokens"]


@pytest.mark.parametrize(
    ("years", "n_labels", "name"),
    [
        (list(range(1900, 1930)), 30, "year"),
        (list(range(1900, 2021)), 13, "year"),
        ([1700, 1701, 1702, 2000], 4, "year (not to scale)"),
    ],
)
def test_periods_lose_labels_only_if_there_are_many(figure_of, years, n_labels, name):
    (rates,) = figure_of(trace_of(list(map(str, years)), starts=years)).axes
    labels = texts(rates.get_xticklabels())
    assert (len(labels), labels[0], labels[-1]) == (n_labels, str(years[0]), str(years[-1]))
    assert rates.get_xlabel() == name
    assert_labels_are_apart(rates)


def test_the_figure_of_senses_explains_its_marks(figure_of):
    early = Share("bank", "money", 1950, 5, 0.5, 0.3, 0.7, "1950–1999", 9, "")
    late = Share("bank", "money", 2000, 1, 0.5, None, None, "2000–2049", 1, "too few documents")
    senses = Senses([early, late], "year", [1974.5, 2024.5])
    senses.true_spans = {"2000–2049": "2000–2026"}
    figure = figure_of(senses)
    assert figure.texts[0].get_text() == "Shares of the sense clusters of “bank”, by year"
    assert legend_of(figure) == [
        "Share of the word's uses",
        "95% confidence interval",
        "Share in a group with too few documents or sources for an interval",
    ]
    assert texts(figure.axes[0].get_xticklabels()) == ["1950–1999", "2000–2026"]


def test_the_figure_of_compare_explains_its_marks(figure_of):
    sides = "1950–1999", "2000–2049"
    clear = Change("web", 0.4, 0.5, 0.1, 0.001, 0.002, True, 9, 9, [], [], *sides, 0.4, 0.3, 0.5)
    doubtful = replace(clear, word="tax", significant=False)
    comparison = Comparison(*sides, [clear, doubtful], 2, 1, 0.1)
    comparison.true_spans = {"2000–2049": "2000–2026"}
    figure = figure_of(comparison)
    assert figure.texts[0].get_text().endswith("differs between 1950–1999 and 2000–2026")
    assert figure.axes[3].get_title("left") == "Uses and neighbours: 2000–2026"
    assert legend_of(figure) == [
        "Effect that is significant, at a false discovery rate of 10%",
        "Effect that is not significant, and could be chance",
        "95% confidence interval",
    ]


@pytest.mark.parametrize(("n_words", "n_drawn"), [(15, 15), (31, 30)])
def test_the_figure_of_compare_says_if_it_leaves_words_out(figure_of, n_words, n_drawn):
    change = Change("w", 0.4, 0.5, 0.1, 0.001, 0.002, True, 9, 9, [], [], "a", "b", 0.4, 0.3, 0.5)
    changes = [replace(change, flag="phrase: w x"), *[change] * (n_words - 1)]
    figure = figure_of(Comparison("a", "b", changes, n_words, n_words, 0.05))
    assert texts(figure.axes[0].texts) == ["w†", *["w"] * (n_drawn - 1)]
    assert ("only the first 30 words" in figure.texts[-1].get_text()) == (n_drawn < n_words)
