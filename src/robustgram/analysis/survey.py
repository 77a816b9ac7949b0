"""Go from a grouped corpus to all that the page shows, with one model for every step."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..corpus.sources import Source
from ..model.model import Model
from ..options import AUTOMATIC, MACHINE_OPTIONS, TEXT_OPTIONS, Options
from ..reports.report import Findings, Grouping, name_texts
from ..reports.results import Result, first_rows, read_result
from ..runtime.arrays import Key
from ..runtime.errors import RobustgramError, UsageError, warn
from ..runtime.progress import Progress
from ..runtime.tables import as_dict
from ..text.entries import STANDARD_INPUT
from ..training.load_corpus import announcing, paths_of
from ..training.train import Trainer, train
from .compare import Change, Comparison, compare
from .groups import Question, in_order, read_groups
from .samples import sample_passages
from .stability import stability
from .trace import MOST_GROUPS, Point, trace
from .word_sets import WordSets, find_word_sets, read_word_sets

_WITH_PLACES = "file", "flag", "note", "passage_a", "passage_b"
MOST_FOLLOWED = 100  # of the words that differ most
_POINTS = 250_000  # that one trace may work out, since it sets every word against every other


@dataclass(frozen=True)
class Plan:
    """What a survey is asked."""

    question: Question
    opening_word: Key | None
    words: WordSets | None
    against: WordSets | None
    runs: int | None
    passages: bool
    progress: bool | None


def _look_over(
    corpus: Source, plan: Plan, trainer: Trainer, own_model: bool
) -> tuple[Grouping, list[Key], list[Key]]:
    """Check the columns and words before any training. The words come back as the corpus's."""
    question, options = plan.question, trainer.options
    paths = paths_of(corpus)
    if STANDARD_INPUT in paths or any(
        p.exists() and not (p.is_file() or p.is_dir()) for p in paths
    ):
        raise UsageError("A report reads its corpus several times. Save the text in a file first.")
    lists = [[] if each is None else read_word_sets(each) for each in (plan.words, plan.against)]
    lists.insert(0, [] if plan.opening_word is None else [plan.opening_word])
    with announcing(Progress(plan.progress)):
        text, groups = read_groups(corpus, None, question, options, Progress(), trainer.function)
    if len(groups.names) > MOST_GROUPS:
        raise RobustgramError(
            f"{question.by!r} has {len(groups.names):,} groups, and a page takes {MOST_GROUPS:,}. "
            "Join some with --step, or pick some with --where."
        )
    opening, words, against = (
        [word.name for word in find_word_sets(text.vocabulary, each, text.name)[0]] if each else []
        for each in lists
    )
    groups, sizes = in_order(groups), np.diff(text.documents)
    members = [sizes[groups.of == at] for at in range(len(groups.names))]
    grouping = Grouping(
        texts=name_texts(text.name, options.where),
        by=str(question.by),
        step=question.step,
        groups=[
            {"group": name, "documents": len(own), "tokens": int(own.sum())}
            for name, own in zip(groups.names, members, strict=True)
        ],
        controls=list(question.controls),
        cluster=question.cluster,
        own_model=own_model,
        picked_against=not against,
    )
    return grouping, list(dict.fromkeys(opening + words)), against


def _landmarks(change: Change) -> list[Key]:
    """A neighbour that only the first side has, and one of the second. Chance gives none."""
    sides = (change.neighbours_a, change.neighbours_b), (change.neighbours_b, change.neighbours_a)
    own = ([word for word in near if word not in other] for near, other in sides)
    return [words[0] for words in own if words and change.significant]


def _followed(comparison: Comparison, asked: list[Key], batch: int) -> list[Key]:
    """The words that were asked for, and then those that differ most."""
    room = min(MOST_FOLLOWED, max(batch - len(asked), batch // 2))
    first = [row.word for row in comparison.changes if row.significant]
    first = first or [row.word for row in comparison.changes[:10]]
    return list(dict.fromkeys(asked + first[:room]))


def _trace(
    corpus: Source, landmarks: dict[Key, list[Key]], batch: int, shared: Mapping[str, Any]
) -> Iterator[Point]:
    """Each word's points beside its own landmarks, or beside none if it has none."""
    every = list(landmarks)
    for words in (every[start : start + batch] for start in range(0, len(every), batch)):
        others = list(dict.fromkeys(other for word in words for other in landmarks[word]))
        for point in trace(corpus, words=words, against=others or None, **shared):
            if not others or point.against in landmarks[point.word]:
                yield point
            elif not landmarks[point.word] and point.against == others[0]:
                yield replace(point, against=None, similarity=None, low=None, high=None)


def _passages(
    corpus: Source, words: list[Key], grouping: Grouping, options: Options
) -> list[Result]:
    drawn = sample_passages(corpus, words, grouping.by, grouping.step, options)
    rows = [as_dict(passage) | {"word": str(word)} for word, passage in drawn]
    if not rows:
        warn("The words were not found in the text as it is written, so none has passages.")
    return [Result(first_rows(rows), len(rows), grouping.texts)] * bool(rows)


def _without_folders(results: list[Result], corpus: Source) -> list[Result]:
    """The results without the folders that the corpus lies in, which may name their owner."""
    folders = {f"{path.parent}{os.sep}" for path in paths_of(corpus) if path.parent.name}
    if folders:
        leading = re.compile("|".join(map(re.escape, sorted(folders, key=len, reverse=True))))
        for row in (row for result in results for row in result.rows):
            row |= {name: leading.sub("", row[name]) for name in _WITH_PLACES if name in row}
    return results


def survey(
    corpus: Source, model: Model | None, plan: Plan, options: Mapping[str, Any]
) -> tuple[Model, Findings]:
    """Train unless there is a model, compare the groups, and follow the words that differ most."""
    question, display, trainer = (
        plan.question,
        Progress(plan.progress),
        Trainer(options, Progress()),
    )
    grouping, asked, against = _look_over(corpus, plan, trainer, model is None)
    # Automatic spelling would make words near because they look alike.
    training = {**options, "spelling": 0} if trainer.options.spelling == AUTOMATIC else {**options}
    if model is None:
        model = train(corpus, progress=plan.progress, **training)
        options = {
            n: v for n, v in options.items() if n in (*TEXT_OPTIONS, *MACHINE_OPTIONS, "seed")
        }
    shared: dict[str, Any] = {"by": question.by, "step": question.step, "cluster": question.cluster}
    shared |= {"model": model, "progress": plan.progress, **options}

    display.say("Comparing the groups.")
    comparison = compare(corpus, control=question.controls, reasons=True, **shared)
    batch = math.isqrt(_POINTS // (2 * len(grouping.groups)))
    words = _followed(comparison, asked, batch)
    display.say(f"Following {len(words):,} of the words through the groups.")
    picked = {row.word: _landmarks(row) for row in comparison.changes}
    landmarks = {word: against or picked.get(word, []) for word in words}
    points = list(_trace(corpus, landmarks, batch, shared))
    steady = []
    if plan.runs and (known := [word for word in words if word in model.key_to_index]):
        found = stability(corpus, known, runs=plan.runs, progress=plan.progress, **training)
        steady.append(read_result(found, "stability", grouping.texts))
    results = (
        [read_result(comparison, "compare", grouping.texts)],
        [read_result(points, "trace", grouping.texts)],
        _passages(corpus, words, grouping, trainer.options) if plan.passages else [],
    )
    compared, traced, quoted = (_without_folders(each, corpus) for each in results)
    return model, Findings(compared, steady, traced, quoted, grouping)
