import json
import re
import shlex
from pathlib import Path

# The page's own settings take minutes, and its finding must hold with these too.
QUICK = {
    "compare": "--epochs 5 --dim 64 --shrink 0.6",
    "stability": "--epochs 8 --dim 64 --shrink 0.6 --runs 4",
    "train": "--epochs 2 --dim 64 --shrink 0.6 --spelling 0",
}


def test_its_commands_run_and_support_its_statement(command, tmp_path):
    page = (Path(__file__).parents[1] / "docs/tutorial.md").read_text("utf-8")
    for name, text in re.findall(r"as `(\S+)`:\n\n```text\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    printed = []
    for line in re.findall(r"^robustgram (.*)", page.replace("\\\n", ""), re.MULTILINE):
        line, _, file = line.partition(" > ")
        words = shlex.split(line)
        printed.append(command(*words, *QUICK.get(words[0], "").split(), cwd=tmp_path).stdout)
        if file:
            (tmp_path / file).write_text(printed[-1], "utf-8")

    def rows(name):
        return json.loads((tmp_path / name).read_text("utf-8"))

    assert next(row for row in rows("changes.json") if row["word"] == "welfare")["significant"]
    early, late = (
        {row["neighbour"]: row["similarity"] for row in rows(name) if row["kind"] == "pair"}
        for name in ("early.json", "late.json")
    )
    assert early["happiness"] > early["reform"]
    assert late["reform"] > late["happiness"]
    assert any("general welfare" in text for text in printed)
    assert (tmp_path / "changes.png").exists()
    assert "1790..1860" in (tmp_path / "welfare.html").read_text("utf-8")
