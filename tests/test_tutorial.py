import json
import re
import shlex
from pathlib import Path

import pytest

# The page's own settings take minutes, and its finding must hold with these too.
QUICK = {"study": "--epochs 6 --dim 64 --shrink 0.6", "report": "--min-count 300"}


@pytest.mark.slow
def test_its_commands_run_and_support_its_statement(command, tmp_path):
    page = (Path(__file__).parents[1] / "docs/tutorial.md").read_text("utf-8")
    results = {"trace": [], "compare": [], "regress": [], "concordance": []}
    for line in re.findall(r"^robustgram (.*)", page.replace("\\\n", ""), re.MULTILINE):
        name, *words = shlex.split(line)
        words += ["--json"] if name in results else QUICK.get(name, "").split()
        words += ["--min-count", "100"] * (name == "compare" and "--words" not in words)
        printed = command(name, *words, cwd=tmp_path).stdout
        if name in results:
            results[name].append(json.loads(printed))

    traced, drifting = results["trace"]
    cell = {(row["group"], row["against"]): row for row in traced}
    for group, above, below in ((1820, "happiness", "reform"), (1980, "reform", "happiness")):
        assert cell[group, above]["similarity"] > cell[group, below]["similarity"]
    assert cell[1980, "reform"]["similarity"] > cell[1980, "reform"]["usual_high"]
    assert cell[1980, "happiness"]["similarity"] < cell[1980, "happiness"]["usual_low"]
    assert all((r["trend"] > 0) == (r["against"] == "reform") for r in drifting if r["trend"])
    (by_year,), ranking = results["compare"]
    assert by_year["p"] < 0.001
    assert 1930 <= by_year["turn"] <= 1975
    assert "welfare" in [row["word"] for row in ranking]
    assert [row["significant"] for row in results["regress"][0]] == [False, True]
    assert "1952" in [row["year"] for row in results["concordance"][1]]
    assert all((tmp_path / name).exists() for name in ("periods.png", "changes.png"))
    assert '"opening_word":"welfare"' in (tmp_path / "welfare.html").read_text("utf-8")
