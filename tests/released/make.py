"""Write the files that pin a release, in the working folder. Use only that release's code:

git archive COMMIT src | tar -x -C RELEASE
PYTHONPATH=RELEASE/src python make.py

Those of ed0e0a1 are in this folder, and each later release has a folder of its own.
"""

import dataclasses
import inspect
import json
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import typer

import robustgram
from robustgram.cli.app import app

RUN = {"dim": 6, "threads": 1}
MODELS = {
    "spelling": {"spelling": 2, "sample": 0, "strip_accents": True},
    "tree": {"method": "sg", "loss": "hierarchical", "sample": 0},
    "glove": {"method": "glove"},
    "lsa": {"method": "lsa"},
}
TOPICS = ["cat", "dog", "horse", "sheep"], ["king", "queen", "prince", "Café"]


def documents(seed):
    random = np.random.default_rng(seed)
    forms = [[word + end for word in topic for end in ("", "s")] for topic in TOPICS]
    return [" ".join(random.choice(forms[i % 2], 20)) for i in range(60)]


def printed(name, *arguments):
    training = [] if arguments[0] == "concordance" else ["--dim", "6", "-q"]
    line = [sys.executable, "-m", "robustgram", *arguments, "--json", *training]
    Path(name).write_bytes(subprocess.run(line, capture_output=True, check=True).stdout)


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def names(result):
    fields = getattr(result, "_fields", None) or [f.name for f in dataclasses.fields(result)]
    return [name for name in fields if not name.startswith("_")]


def interface(model):
    classes = robustgram.Model, robustgram.Vectorizer
    members = {
        f"{kind.__name__}.{name}": member
        for kind in classes
        for name, member in inspect.getmembers(kind)
        if not name.startswith("_")
    }
    members |= {name: getattr(robustgram, name) for name in robustgram.__all__}
    epochs = []
    robustgram.train("text.txt", on_epoch=epochs.append, **RUN)
    Path("pairs.txt").write_text("cat dog 9\nking cat 1\nking queen 8\nhorse prince 2\n")
    compared = robustgram.compare(documents(0), documents(1), **RUN)
    tuned = robustgram.tune("text.txt", {"lr": [0.05]}, folds=2, method="sg", **RUN)
    placed = robustgram.axis(model, [("cat", "king")], ["dog", "dogs"], ["queen", "queens"])
    results = {
        "epoch": epochs[0],
        "compare": compared,
        "change": compared.changes[0],
        "tune": tuned,
        "trial": tuned.trials[0],
        "axis": placed,
        "position": placed.words[0],
        "weat": placed.weat,
        "stability": robustgram.stability("text.txt", ["cat"], runs=2, **RUN)[0],
        "concordance": robustgram.concordance("text.txt", "cat")[0],
        "count": robustgram.count("text.txt"),
        "evaluate": robustgram.evaluate(model, "pairs.txt"),
        "held_out": robustgram.held_out(model, "text.txt"),
        "next_item": robustgram.next_item(model, "text.txt"),
        "report": robustgram.report(model, "page.html"),
    }
    Path("page.html").unlink()
    if hasattr(robustgram, "trace"):
        results["trace"] = robustgram.trace("dated.csv", by="year", step=20, words="cat", **RUN)[0]
    commands = typer.main.get_command(app).commands
    return {
        "names": {n: parameters(m) if inspect.isfunction(m) else None for n, m in members.items()},
        "options": list(robustgram.options.OPTIONS),
        "results": {name: names(result) for name, result in results.items()},
        "commands": {
            name: [
                flag for p in each.params for flag in p.opts + p.secondary_opts if flag[0] == "-"
            ]
            for name, each in commands.items()
        },
    }


def stop(epoch):
    time.sleep(1)  # so that a checkpoint is due in the next epoch
    if epoch.number == 2:
        raise KeyboardInterrupt


def main():
    Path("text.txt").write_text("\n".join(documents(0)) + "\n", "utf-8")
    Path("other.txt").write_text("\n".join(documents(1)) + "\n", "utf-8")
    models = {name: robustgram.train("text.txt", **RUN, **given) for name, given in MODELS.items()}
    models["integers"] = robustgram.train([[7, 2**60, -1], [3, 4]] * 20, sample=0, **RUN)
    answers = {}
    for name, model in models.items():
        model.save(f"{name}.stored")
        answers[name] = {"info": model.info(), "near": model.most_similar(model.index_to_key[0])}
    answers["unseen"] = models["spelling"].get_vector("Princes's").tolist()
    answers["folded in"] = models["lsa"].fold_in(["Cat and dog"]).tolist()
    answers["held out"] = robustgram.held_out(models["tree"], "other.txt").exact

    robustgram.encode("text.txt", "text.corpus", strip_accents=True)
    resumable = {"epochs": 4, **RUN, **MODELS["spelling"]}
    answers["resumed"] = robustgram.train("text.txt", **resumable).vectors.tolist()
    with suppress(KeyboardInterrupt):
        saving = {"checkpoint": "run.checkpoint", "checkpoint_every": 1e-9, "on_epoch": stop}
        robustgram.train("text.txt", **saving, **resumable)

    vectorizer = robustgram.Vectorizer(sample=0, **RUN).fit(documents(0))
    answers["vectorized"] = vectorizer.transform(["The Cat and the king"]).tolist()
    Path("model.pickle").write_bytes(pickle.dumps(models["spelling"]))
    Path("vectorizer.pickle").write_bytes(pickle.dumps(vectorizer))

    if hasattr(robustgram, "trace"):  # which came with deterministic runs
        resumable |= {"deterministic": True, "threads": 2}
        answers["deterministic"] = robustgram.train("text.txt", **resumable).vectors.tolist()
        with suppress(KeyboardInterrupt):
            saving["checkpoint"] = "deterministic.checkpoint"
            robustgram.train("text.txt", **saving, **resumable)
        rows = (f"{1900 + at},{text}" for at, text in enumerate(documents(0)))
        Path("dated.csv").write_text("\n".join(["year,text", *rows, ""]), "utf-8")
        periods = "dated.csv", "--by", "year", "--step", "20"
        printed("trace.json", "trace", *periods, "--words", "cat", "--against", "dog", "king")
        printed("turns.json", "compare", *periods, "--reasons", "--top", "3")
        printed("concordance.json", "concordance", "dated.csv", "cat", *periods[1:], "--top", "1")
    printed("compare.json", "compare", "text.txt", "other.txt")
    printed("stability.json", "stability", "text.txt", "--words", "cat", "--runs", "3")
    for name, content in (("answers", answers), ("interface", interface(models["spelling"]))):
        Path(f"{name}.json").write_text(json.dumps(content) + "\n", "utf-8")


if __name__ == "__main__":
    main()
