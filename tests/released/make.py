"""Write the models and results that pin a release, in the working folder, with its code:

git archive COMMIT src | tar -x -C RELEASE
PYTHONPATH=RELEASE/src python make.py

Those of ed0e0a1 are in this folder, and each later release has a folder of its own.
"""

import json
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

import robustgram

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
    Path("pairs.txt").write_text("cat dog 9\nking cat 1\nking queen 8\nhorse prince 2\n")
    Path("answers.json").write_text(json.dumps(answers) + "\n", "utf-8")


if __name__ == "__main__":
    main()
