import json
import re
import shlex
from pathlib import Path

import pytest

# The page's own settings take minutes, and its finding must hold with these too.
QUICK = {"train": "--epochs 6 --dim 64 --shrink 0.6", "report": "--min-count 300"}


@pytest.mark.slow
def test_its_commands_run_and_support_its_statement(command, tmp_path):
    page = (Path(__file__).parents[1] / "docs/tutorial.md").read_text("utf-8")
    results = {"trace": [], "compare": [], "concordance": []}
    for line in re.findall(r"^robustgram (.*)", page.replace("\\\n", ""), re.MULTILINE):
        name, *words = shlex.split(line)
        words += ["--json"] if name in results else QUICK.get(name, "").split()
        words += ["--min-count", "100"] * (name == "compare" and "--words" not in words)
        printed = command(name, *words, cwd=tmp_path).stdout
        if name in results:
            results[name].append(json.loads(printed))

    for traced in results["trace"]:
        cosine = {(row["group"], row["against"]): row["similarity"] for row in traced}
        assert cosine[1820, "happiness"] > cosine[1820, "work"]
        assert cosine[1980, "happiness"] < cosine[1980, "work"]
    (by_year,), ranking, (by_party,) = results["compare"]
    assert by_year["p"] < 0.001
    assert 1930 <= by_year["turn"] <= 1975
    assert "welfare" in [row["word"] for row in ranking]
    assert not by_party["significant"]
    assert "1952" in [row["year"] for row in results["concordance"][1]]
    assert all((tmp_path / name).exists() for name in ("decades.png", "changes.png"))
    assert '"opening_word":"welfare"' in (tmp_path / "welfare.html").read_text("utf-8")
