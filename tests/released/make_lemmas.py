"""Write a study, a model and a corpus with lemmas, in the working folder, with a release's code:

PYTHONPATH=RELEASE/src python make_lemmas.py
"""

import json
import random
from pathlib import Path

import robustgram

FORMS = ["Cheval", "chevaux", "était", "sont", "l'homme", "hommes", "libertés", "aimaient"]
TRAINING = {"method": "sg", "dim": 4, "sample": 0, "threads": 1}


def main():
    draw = random.Random(0)
    texts = [" ".join(draw.choices(FORMS, k=20)) for _ in range(12)]
    study = robustgram.study(texts, "horses.study", lemmas="fr", **TRAINING)
    robustgram.encode(texts, "horses.corpus", lemmas="fr")
    model = robustgram.train("horses.corpus", **TRAINING)
    model.save("horses.stored")
    answers = {
        "matches": sorted(passage.match for passage in study.concordance("chevaux", top=1000)),
        "words": model.index_to_key,
        "vectors": {form: model[form].tolist() for form in FORMS},
    }
    Path("answers.json").write_text(json.dumps(answers) + "\n", "utf-8")


if __name__ == "__main__":
    main()
