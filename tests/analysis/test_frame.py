"""The tests and the bootstrap agree on what counts, and on what is independent."""

import re

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.analysis.design.roles import ColumnRoles
from robustgram.analysis.frame.building import frame_of
from robustgram.analysis.measurements.unit_means import average_by_unit
from robustgram.analysis.questions.steps.groups import group_design_of
from robustgram.analysis.study.holder import data_of

TRAINING = {"dim": 8, "epochs": 1, "method": "sg", "min_count": 1}


@pytest.fixture(scope="module")
def signed_letters(made_up):
    """24 authors take turns to write 3 letters each, and sign each letter with their names."""
    authors = [f"author{number % 24}" for number in range(72)]
    texts = [f"{text} {name}" for text, name in zip(made_up.documents(0, 72), authors, strict=True)]
    return made_up.table(author=authors, side="ab" * 36, text=texts)


def signatures(model):
    return [model.get_vecattr(word, "count") for word in model if word.startswith("author")]


def test_a_resample_takes_all_of_a_clusters_documents_or_none(signed_letters):
    for model in robustgram.bootstrap(signed_letters, 3, cluster="author", **TRAINING):
        counts = signatures(model)
        assert sum(counts) == 72
        assert len(counts) < 24
        assert all(count % 3 == 0 for count in counts)
    (by_document,) = robustgram.bootstrap(signed_letters, 1, **TRAINING)
    assert any(count % 3 for count in signatures(by_document))


def test_a_report_checks_its_neighbours_on_its_clusters(signed_letters, tmp_path, capsys):
    design = {"corpus": signed_letters, "by": "side", "cluster": "author", "runs": 2}
    with pytest.warns(RobustgramWarning):  # the corpus is small
        robustgram.report(None, tmp_path / "p.html", progress=True, **design, **TRAINING)
    assert "2 resamples of 24 clusters" in capsys.readouterr().err


def test_clusters_cannot_be_drawn_by_the_sentence(signed_letters):
    with pytest.raises(RobustgramError, match="Leave out --resample sentence"):
        robustgram.stability(signed_letters, ["a0"], cluster="author", resample="sentence")


def test_the_bootstrap_draws_the_passages_that_a_question_counts(made_up, capsys):
    """Each text's lines share rare words, which --min-count would drop."""
    random = np.random.default_rng(0)
    lines = [
        " ".join([*made_up.documents(100 * text + line, 1)[0].split()[:12], *rare_words])
        for text in range(60)
        for line in range(20)
        for rare_words in [[f"w{text}x{word}" for word in random.integers(40, size=4)]]
    ]
    robustgram.senses(lines, "a0", model=made_up.model, progress=True)
    n_passages = re.search(r"joined into (\d+) passages", capsys.readouterr().err)[1]
    list(robustgram.bootstrap(lines, 1, progress=True, **TRAINING | {"min_count": 10}))
    assert f"1 resample of {n_passages} documents" in capsys.readouterr().err


def test_an_exact_copy_of_verse_counts_once(made_up):
    """Its lines are too short for the search for near copies."""
    poems = [re.sub(r"(\w+ \w+ \w+) ", "\\1\n", text) for text in made_up.documents(0, 12)]
    table = made_up.table(side="ab" * 7, text=[*poems, poems[0], poems[0]])
    with pytest.warns(RobustgramWarning, match="leaves out 1 document copied exactly or nearly"):
        points = robustgram.trace(table, "a*|b*|c*", by="side", model=made_up.model)
    n_uses = len(re.findall(r"\b[abc]", poems[0]))
    assert [point.repeats for point in points] == [n_uses, 0]


def test_a_units_mean_is_that_of_its_uses_with_a_context(signed_letters, made_up):
    study = data_of(robustgram.Study(signed_letters, model=made_up.model))
    design = group_design_of(study, ColumnRoles(cluster="author")).for_describing()
    random = np.random.default_rng(0)
    units = np.concatenate([np.sort(random.integers(72, size=size)) for size in (200, 50)])
    queries = np.repeat([0, 1], [200, 50])
    vectors = random.normal(size=(250, 5)).astype(np.float32)
    vectors[::7] = 0

    means = average_by_unit(frame_of(study, design), vectors, units, queries)
    assert len(means.units) == len(set(zip(queries, units, strict=True)))
    for row, (query, unit) in enumerate(zip(means.queries, means.units, strict=True)):
        uses = vectors[(queries == query) & (units == unit) & vectors.any(axis=1)]
        assert means.n_uses[row] == len(uses)
        expected = uses.sum(axis=0) / max(len(uses), 1)
        np.testing.assert_allclose(means.vectors[row], expected, atol=1e-6)
