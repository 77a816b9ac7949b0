import pytest
from matplotlib.figure import Figure

from robustgram import RobustgramWarning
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
