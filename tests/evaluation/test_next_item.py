import json
import re
import subprocess
import sys
import warnings
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import rankdata

import robustgram


def test_ranks_match_a_plain_count(model):
    lines = np.random.default_rng(0).choice([*model, "unicorn"], (40, 6)).tolist()
    moves = [(a, b) for line in lines for a, b in pairwise(line) if a != b]
    steps = [step for step in moves if "unicorn" not in step]

    def ranks(nearness):
        others = {a: [word for word in model if word != a] for a in model}
        return np.array(
            [rankdata([-nearness(a, w) for w in others[a]])[others[a].index(b)] for a, b in steps]
        )

    near, popular = ranks(model.similarity), ranks(lambda _, word: model.get_vecattr(word, "count"))
    with warnings.catch_warnings(action="ignore"):  # on random steps, either may win
        found = robustgram.next_item(model, lines, k=3)
    assert (found.covered, found.total) == (len(steps), len(moves))
    expected = [np.sum(s) / len(moves) for r in (near, popular) for s in (r <= 3, 1 / r)]
    scores = found.recall, found.mrr, found.popular_recall, found.popular_mrr
    assert scores == pytest.approx(expected)
    with pytest.raises(robustgram.RobustgramError, match="nothing to predict"):
        robustgram.next_item(model, [["cat", "unicorn", "dog"]])


def test_losing_to_the_counts_is_a_warning():
    pairs = [[item, item + 1] for item in range(0, 60, 2)]
    with pytest.warns(robustgram.RobustgramWarning, match="lose to plain co-occurrence counts"):
        found = robustgram.next_item(robustgram.train(pairs * 5, dim=1), [*pairs, [0, 99]], k=1)
    assert found.cooccurrence_recall == found.cooccurrence_mrr == 30 / 31


def test_the_worked_example_runs(command, tmp_path):
    """On made-up customers, who each keep to one department."""
    random = np.random.default_rng(0)
    baskets = 22400 + 10 * random.integers(20, size=(1500, 1)) + random.integers(10, size=(1500, 8))
    np.savetxt(tmp_path / "retail-train.txt.xz", baskets[:, :-1], "%d")
    np.savetxt(tmp_path / "retail-test.txt", baskets[:, -2:], "%d")
    page = (Path(__file__).parents[2] / "docs/reference/sequences.md").read_text("utf-8")
    scripts = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    for line in re.findall(r"^robustgram (.*)", scripts, re.MULTILINE):
        command(*line.replace("--budget 60", "--budget 4").split(), cwd=tmp_path)
    asked = "--next-item", "retail-test.txt", "--json"
    rows = json.loads(command("evaluate", "shop.model", *asked, cwd=tmp_path).stdout)
    assert [row["score"] > 2 * row["popularity"] for row in rows] == [True] * 2
    (watch,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    subprocess.run([sys.executable, "-c", watch], cwd=tmp_path, check=True)
