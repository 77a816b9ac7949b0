import json
import re
import shlex
from pathlib import Path

import pytest

QUICK = {"report": "--min-count 300"}  # a page of every word takes a minute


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
    for rows, words in ((traced, ["welfare"]), (drifting, ["country", "people"])):
        rising = {(r["word"], r["against"]): r["trend"] > 0 for r in rows if r["trend"] is not None}
        assert rising == {(w, a): a == "reform" for w in words for a in ("happiness", "reform")}
    (by_year,), ranking = results["compare"]
    assert by_year["p"] < 0.001
    assert 1930 <= by_year["turn"] <= 1975
    assert "welfare" in [row["word"] for row in ranking]
    assert [row["significant"] for row in results["regress"][0]] == [False, True]
    assert "1952" in [row["year"] for row in results["concordance"][1]]
    assert all((tmp_path / name).exists() for name in ("periods.png", "changes.png"))
    assert '"opening_word":"welfare"' in (tmp_path / "welfare.html").read_text("utf-8")
