"""Regress a word's uses on the terms of a formula."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source
from ...formats import exports
from ...model.model import Model
from ...options import listing_options, whole_number
from ...options.keywords import TrainOptions
from ...runtime.errors import RobustgramError, some, warn
from ...runtime.progress import Progress
from ...runtime.tables import Rows
from ...text.word_rules import WordRules
from ..design.factors import Design
from ..embedders.functions import Function
from ..regression.discoveries import q_values
from ..sample import Sample, Treatment, check_drift
from ..senses.named import Finder
from ..study.data import StudyData
from ..study.opening import Embedding, open_study
from ..study.word_sets import WordSet, WordSets, read_word_sets
from . import limits
from .estimates import Estimate, Estimator


class Regression(Rows[Estimate]):
    """A row for each word and term."""

    def to_dicts(self) -> list[dict[str, Any]]:
        return [{n: row[n] for n in row if n != "vectors"} for row in super().to_dicts()]

    def save_vectors(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the fitted vectors as `Model.export` does, under names such as tax:party=D."""
        found = {
            f"{row.word}:{row.term}={level.replace(', ', ',')}": vector
            for row in self
            for level, vector in row.vectors.items()
        }
        exports.write(Path(path), [*found], np.array([*found.values()]), WordRules(), format, False)


def regress_in(
    study: StudyData,
    design: Design,
    drift: Treatment,
    listed: Sequence[WordSet] = (),
    top: int | None = None,
    fdr: float = 0.05,
) -> Regression:
    """What `regress` does once it has a study and a design."""
    estimator = Estimator(sample := Sample.of(study, design, drift))
    words = listed or limits.common_words(study)
    found = sample.each(words, estimator.measure, study.progress, spread=True)
    found = [rows for rows in found if listed or any(row.p is not None for row in rows)]
    p = np.array([row.p for rows in found for row in rows if row.p is not None])
    lacking = [f"{row.word}: {row.term}" for rows in found for row in rows if row.p is None]
    message = f"Too rare to judge: {some(lacking, 20) or 'every word'}. "
    message += limits.need(sample, "at two levels of a term, which the other terms do not decide")
    if not len(p):
        raise RobustgramError(f"{message} Add text.")
    if listed and lacking:
        warn(message)
    limits.check_floor(sample, len(p), fdr)
    q = iter(q_values(p).tolist())
    found = [
        [
            row if row.p is None else replace(row, q=(own := next(q)), significant=own <= fdr)
            for row in rows
        ]
        for rows in found
    ]
    if not listed:
        found.sort(key=lambda rows: min((r.p, -(r.effect or 0)) for r in rows if r.p is not None))
    return Regression(row for rows in found[:top] for row in rows)


@listing_options()
def regress(
    corpus: Source,
    words: WordSets | None = None,
    *,
    formula: str,
    cluster: str | None = None,
    model: Model | str | os.PathLike[str] | None = None,
    drift: Treatment = "remove",
    transform: str | os.PathLike[str] | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    embedder: Function | None = None,
    labels: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Regression:
    """Say how much each term of a `formula`, such as "party * gender + age", shapes a word's use.

    Each term is judged with the others held fixed. It gets an effect, an interval and a p, and each
    of its levels gets neighbours and a fitted vector. Documents that share a value of `cluster`,
    such as an author, count as one. Without `words` all are tested, the surest come first, and
    `top` limits how many are listed.

    With a `model` of pretrained vectors, nothing is trained, and a `transform` for them gives
    conText's embedder. `embedder` is a function of your own, as for `Study.uses`. What all words
    share is taken out, unless `drift` is "keep".

    With `labels` from `senses`, a kind such as "energy:vigour" serves as a word.

    >>> import pathlib, random, robustgram, tempfile
    >>> farm, desk = "cat dog barn hay rat", "screen disk file key chip"
    >>> rows = [("old", farm + " mouse"), ("old", desk), ("new", farm), ("new", desk + " mouse")]
    >>> lines = [f"{age},{' '.join(random.choices(text.split(), k=40))}" for age, text in rows * 50]
    >>> table = pathlib.Path(tempfile.mkdtemp(), "texts.csv")
    >>> _ = table.write_text("\\n".join(["age,text", *lines]))
    >>> (row,) = robustgram.regress(table, formula="age", words="mouse", dim=8, sample=0)
    >>> row.significant, row.neighbours["old"][0] in farm
    (True, True)
    """
    from ..design.formulas import Formula  # slow to import

    if top is not None:
        whole_number(top, "--top")
    limits.check_fdr(fdr)
    check_drift(drift)
    parsed, named = Formula(formula), [] if words is None else read_word_sets(words)
    columns = parsed.columns | ({cluster: "--cluster"} if cluster else {})
    embedding, display = Embedding(model, transform, embedder), Progress(progress)
    finder = Finder(labels)
    study = open_study([corpus], Wanted(columns), embedding, options, display, spread=True)
    design = parsed.design(study.columns(columns), cluster, study.options)
    return regress_in(study, design, drift, finder.find(study, named), top, fdr)
