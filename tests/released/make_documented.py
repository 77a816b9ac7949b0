"""List the names that a release's user docs show, in `documented.json`, with its code:

PYTHONPATH=RELEASE/src python make_documented.py RELEASE
"""

import dataclasses
import inspect
import json
import re
import sys
import warnings
from pathlib import Path

import typer

import robustgram
from robustgram.cli.app import app
from robustgram.options import OPTIONS, flag

HERE = Path(__file__).parent
FOR_DEVELOPERS = {"development.md", "architecture.md", "benchmarks.md"}
RUN = {"dim": 6, "threads": 1}


def results(folder):
    """One result of each kind, by a name of ours. A page is written in the `folder`."""
    release, epochs = HERE / "ff099a3", []
    model = robustgram.load(release / "spelling.stored")
    text = release / "text.txt"
    study = robustgram.Study(HERE / "d46c758/mice.study")
    robustgram.train(text, on_epoch=epochs.append, **RUN)
    compared = robustgram.compare(text, release / "other.txt", **RUN)
    tuned = robustgram.tune(text, {"lr": [0.05]}, folds=2, method="sg", **RUN)
    placed = robustgram.axis(model, [("cat", "king")], ["dog", "dogs"], ["queen", "queens"])
    return {
        "epoch": epochs[0],
        "compare": compared,
        "change": compared.changes[0],
        "tune": tuned,
        "trial": tuned.trials[0],
        "axis": placed,
        "position": placed.words[0],
        "weat": placed.weat,
        "stability": robustgram.stability(text, ["cat"], runs=2, **RUN)[0],
        "concordance": study.concordance("mouse")[0],
        "trace": study.trace("mouse", by="year", step=30)[0],
        "regress": study.regress("mouse", formula="year")[0],
        "senses": study.senses("mouse", kinds=2)[0],
        "use": study.uses("mouse")[0],
        "count": robustgram.count(text),
        "evaluate": robustgram.evaluate(model, release / "pairs.txt"),
        "held_out": robustgram.held_out(model, text),
        "next_item": robustgram.next_item(model, text),
        "report": robustgram.report(model, folder / "page.html"),
    }


def default_of(parameter):
    return None if parameter.default is parameter.empty else repr(parameter.default)


def shown_in(release):
    """The words in the code and between the backticks of the user docs."""
    pages = [release / "README.md", *sorted((release / "docs").rglob("*.md"))]
    text = "".join(page.read_text("utf-8") for page in pages if page.name not in FOR_DEVELOPERS)
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", text))
    return set(re.findall(r"-{0,2}\w[\w-]*", code))


def arguments(function, shown):
    """Those that are required or shown. Each has its position if it has one, and its default."""
    found = {}
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        name = parameter.name
        if name == "self" or name in OPTIONS or parameter.kind.name.startswith("VAR"):
            continue
        if parameter.default is parameter.empty or {name, flag(name)} & shown:
            position = None if parameter.kind is parameter.KEYWORD_ONLY else at
            found[name] = [position, default_of(parameter)]
    return found


def fields(result):
    return getattr(result, "_fields", None) or [f.name for f in dataclasses.fields(result)]


def main():
    warnings.simplefilter("ignore")
    shown = shown_in(Path(sys.argv[1]))
    members = {name: getattr(robustgram, name) for name in robustgram.__all__ if name in shown}
    for kind in (robustgram.Model, robustgram.Vectorizer, robustgram.Study):
        for name, member in inspect.getmembers(kind):
            if name in shown and not name.startswith("_"):
                members[f"{kind.__name__}.{name}"] = member
    commands = typer.main.get_command(app).commands
    documented = {
        "names": {
            name: arguments(member, shown) if inspect.isfunction(member) else {}
            for name, member in members.items()
        },
        "options": {
            name: repr(option.default)
            for name, option in OPTIONS.items()
            if {name, flag(name)} & shown
        },
        "commands": {
            name: [
                f
                for p in command.params
                for f in p.opts + p.secondary_opts
                if f[0] == "-" and f in shown
            ]
            for name, command in commands.items()
        },
        "results": {
            name: [field for field in fields(result) if field in shown]
            for name, result in results(HERE).items()
        },
    }
    (HERE / "page.html").unlink()
    (HERE / "documented.json").write_text(json.dumps(documented) + "\n", "utf-8")


if __name__ == "__main__":
    main()
