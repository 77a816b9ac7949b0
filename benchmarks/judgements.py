"""How well measures of change agree with people, who graded the words of DWUG EN."""

import re
import time
from pathlib import Path

import numpy as np
from archives import DWUG, dwug_text, dwug_uses, dwug_word, read_tables
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import article_samples, split_at_random, widespread_words, wikipedia_model, write_table
from scipy.stats import spearmanr

import robustgram

_PYTHON_BLOCK = re.compile(r"```python\n(.*?)```", re.DOTALL)  # a block of code in Markdown
_COLUMNS = "change", "effect", "distance"


def _peoples_grades(bench):
    rows = read_tables(bench.data / DWUG, r"opt/stats_groupings\.csv$")[0]
    return {dwug_word(row): float(row["change_graded"]) for row in rows}


def _texts_by_period(bench):
    """The passages of the early period, and those of the late one."""
    uses = [use for uses_of_word in dwug_uses(bench) for use in uses_of_word]
    return [[dwug_text(use) for use in uses if use["grouping"] == period] for period in "12"]


def _print_agreement(name, figures, grades):
    """Both dictionaries are by word."""
    pairs = [(figure, grades[word]) for word, figure in figures.items()]
    print_row(name, len(pairs), f"{spearmanr(pairs).statistic:.2f}")


def judged(bench):
    """The columns of `compare`."""
    silence_warnings()
    grades = _peoples_grades(bench)
    comparison = robustgram.compare(
        *_texts_by_period(bench), words=list(grades), model=wikipedia_model(bench)
    )
    tested = [change for change in comparison.changes if change.q is not None]
    print_heading("Spearman with people's ranking in DWUG EN", "Measure", "Words", "Correlation")
    for column in _COLUMNS:
        figures = {change.word: getattr(change, column) for change in tested}
        _print_agreement(f"`{column}`", figures, grades)


def _recipe_from_manual():
    """The functions `embed` and `mean_distances` that docs/reference/embedders.md defines."""
    page = (Path(__file__).parents[1] / "docs/reference/embedders.md").read_text("utf-8")
    (recipe,) = [code for code in _PYTHON_BLOCK.findall(page) if "torch" in code]
    definitions, _, _ = recipe.partition("\n\n\nwords = ")  # the rest uses them on a study
    namespace = {}
    exec(definitions, namespace)
    return namespace["embed"], namespace["mean_distances"]


def _check_mean_distances(bench, mean_distances):
    early, late = _texts_by_period(bench)
    path = write_table(bench, year=[1] * len(early) + [2] * len(late), text=early + late)
    study = robustgram.Study(path, model=wikipedia_model(bench))
    grades = _peoples_grades(bench)
    start = time.perf_counter()
    distances = mean_distances(study, list(grades), first_late_year=2)
    seconds = time.perf_counter() - start

    print_heading("The manual's recipe", "Measure", "Words", "Correlation")
    _print_agreement("`mean_distances`", distances, grades)
    print(f"\nThat took {seconds:.0f} s, for {len(study.uses(list(grades))):,} uses.")


def _check_nothing_differs(bench, embed):
    sides = split_at_random(article_samples(bench, 400_000)[0], 0.5, np.random.default_rng(0))
    words = widespread_words(sides, min_texts=8)[-200:]
    comparison = robustgram.compare(
        *sides, words=words, model=wikipedia_model(bench), embedder=embed
    )
    p_values = [change.p for change in comparison.changes if change.p is not None]
    print_heading("Nothing differs", "Words", "Discoveries", "p ≤ 0.05")
    print_row(comparison.tested, comparison.discoveries, f"{share_at_most(p_values, 0.05):.1%}")


def transformer(bench):
    """Test the manual's own recipe for an embedder. It needs PyTorch and transformers."""
    silence_warnings()
    embed, mean_distances = _recipe_from_manual()
    _check_mean_distances(bench, mean_distances)
    _check_nothing_differs(bench, embed)
