"""Write a study, labels and a model that pin a release, in the working folder, with its code:

PYTHONPATH=RELEASE/src python make_study.py
"""

import csv
import json
from pathlib import Path

import numpy as np

import robustgram

FARM = ["cat", "dog", "barn", "hay", "rat", "cow", "hen", "pig"]
DESK = ["screen", "disk", "file", "key", "chip", "cable", "fan", "lamp"]
# Later word rules cut these differently: a joiner, Cyrillic й, and Hebrew's hyphen.
SCRIPTS = "स्\u200dथान войны אל־הבית"


def rows():
    """Rows that are not in order of date. Over the years, the mouse moves from farm to desk."""
    random = np.random.default_rng(0)
    for year in random.permutation(np.arange(1900, 1990)).tolist():
        lines = [" ".join(random.choice(topic, 8)) for topic in (FARM, DESK) for _ in range(3)]
        for _ in range(3):
            topic = DESK if random.random() < (year - 1900) / 90 else FARM
            lines.append(" ".join([*random.choice(topic, 3), "Mouse", *random.choice(topic, 3)]))
        yield year, "\n".join(lines)


def main():
    with Path("mice.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("year", "text"), *rows()])
    study = robustgram.study("mice.csv", "mice.study", dim=6, epochs=5, sample=0, threads=1)
    asked = {"by": "year", "step": 30}
    study.senses("mouse", kinds=2, save_labels="kinds.csv")
    model = robustgram.train([SCRIPTS] * 30, dim=4, strip_accents=True, hyphens="split", threads=1)
    model.save("scripts.stored")
    answers = {
        "trace": [[p.count, p.similarity] for p in study.trace("mouse", against="disk", **asked)],
        "kinds": [row.count for row in study.senses("mouse", labels="kinds.csv", **asked)],
        "passages": sorted([p.line, p.left, p.match] for p in study.concordance("mouse"))[:20],
        "vector": study.model["mouse"].tolist(),
        "encoded": [model.encode(word).tolist() for word in SCRIPTS.split()],
    }
    Path("answers.json").write_text(json.dumps(answers) + "\n", "utf-8")


if __name__ == "__main__":
    main()
