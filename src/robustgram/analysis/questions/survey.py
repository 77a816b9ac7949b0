"""Go from a grouped corpus to all that the page shows, with one study for every step."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source, paths_of
from ...model.model import Model
from ...reports.report import Findings, Grouping, name_texts
from ...reports.results import Result, first_rows, read_result
from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, UsageError
from ...runtime.progress import Progress
from ...runtime.tables import as_dict
from ...text.entries import STANDARD_INPUT
from ..design import groups as design
from ..models.stability import stability
from ..passages.samples import sample_passages
from ..sample import Treatment
from ..study.data import StudyData
from ..study.opening import Embedding, open_study
from ..study.word_sets import WordSet, WordSets, read_word_sets
from .changes import Change
from .compare import compare_in
from .concordance import warn_if_unwritten
from .points import Line, Tracer

_WITH_PLACES = "file", "flag", "note", "passage_a", "passage_b"
MOST_FOLLOWED = 100  # of the words that differ most


@dataclass(frozen=True)
class Request:
    """What a survey is asked."""

    grouping: design.GroupColumns
    drift: Treatment
    opening_word: Key | None
    words: WordSets | None
    against: WordSets | None
    runs: int | None
    passages: bool
    progress: bool | None


def _described(study: StudyData, groups: design.Groups, request: Request) -> Grouping:
    asked, groups, sizes = (
        request.grouping,
        design.in_order(groups),
        np.diff(study.corpus.documents),
    )
    if len(groups.names) > design.MOST_GROUPS:
        raise RobustgramError(
            f"{asked.by!r} has {len(groups.names):,} groups, and a page takes "
            f"{design.MOST_GROUPS:,}. Join some with --step, or pick some with --where."
        )
    members = [sizes[groups.of == at] for at in range(len(groups.names))]
    return Grouping(
        texts=name_texts(study.corpus.name, study.options.where),
        by=str(asked.by),
        step=asked.step,
        groups=[
            {"group": name, "documents": len(own), "tokens": int(own.sum())}
            for name, own in zip(groups.names, members, strict=True)
        ],
        controls=list(asked.controls),
        cluster=asked.cluster,
        own_model=study.own_model,
        picked_against=request.against is None,
        drift=request.drift,
    )


def _landmarks(change: Change) -> list[Key]:
    """A neighbour that only the first side has, and one of the second. Chance gives none."""
    sides = (change.neighbours_a, change.neighbours_b), (change.neighbours_b, change.neighbours_a)
    own = ([word for word in near if word not in other] for near, other in sides)
    return [words[0] for words in own if words and change.significant]


def _passages(study: StudyData, words: list[WordSet], groups: design.Groups, texts: str) -> Result:
    warn_if_unwritten(study)
    rows = [
        as_dict(passage) | {"word": str(word.name)}
        for word in words
        for passage in sample_passages(study, word, groups)
    ]
    return Result(first_rows(rows), len(rows), texts)


def _without_folders(results: list[Result], paths: Sequence[Path]) -> list[Result]:
    """The results without the folders that the texts lie in, which may name their owner."""
    folders = {f"{path.parent}{os.sep}" for path in paths if path.parent.name}
    if folders:
        leading = re.compile("|".join(map(re.escape, sorted(folders, key=len, reverse=True))))
        for row in (row for result in results for row in result.rows):
            row |= {name: leading.sub("", row[name]) for name in _WITH_PLACES if name in row}
    return results


def survey(
    corpus: Source, model: Model | None, request: Request, options: Mapping[str, Any]
) -> tuple[Model, Findings]:
    """Train unless there is a model, compare the groups, and follow the words that differ most."""
    paths, display = paths_of(corpus), Progress(request.progress)
    pipes = (p == STANDARD_INPUT or (p.exists() and not (p.is_file() or p.is_dir())) for p in paths)
    if request.runs and any(pipes):
        raise UsageError("With --runs the corpus is read twice. Save the text in a file first.")
    lists = [[] if request.opening_word is None else [request.opening_word]]
    lists += [
        [] if own is None else read_word_sets(own) for own in (request.words, request.against)
    ]
    wanted = Wanted(columns := request.grouping.columns, text=request.passages)
    study = open_study([corpus], wanted, Embedding(model), options, display, spread=True)
    grouped = design.Grouped.of(study.columns(columns), request.grouping, study.options)
    grouping, (opening, asked, against) = (
        _described(study, grouped.groups, request),
        map(study.find, lists),
    )

    comparison = compare_in(study, grouped, request.drift, reasons=True)
    first = [row.word for row in comparison.changes if row.significant][:MOST_FOLLOWED]
    first = first or [row.word for row in comparison.changes[:10]]
    words = {word.name: word for word in [*opening, *asked, *study.find(first)]}
    display.say(f"Following {len(words):,} of the words through the groups.")
    picked = {row.word: _landmarks(row) for row in comparison.changes if row.word in words}
    tracer = Tracer(study, grouped, request.drift)
    known = tracer.directions(
        against or study.find([*{w: 0 for own in picked.values() for w in own}])
    )
    points = tracer.points(
        [
            Line(name, [word], known if against else {w: known[w] for w in picked.get(name, [])})
            for name, word in words.items()
        ]
    )
    steady = []
    if request.runs and (checked := [word for word in words if word in study.model.key_to_index]):
        found = stability(corpus, checked, runs=request.runs, progress=request.progress, **options)
        steady.append(read_result(found, "stability", grouping.texts))
    results = (
        [read_result(comparison, "compare", grouping.texts)],
        [read_result(points, "trace", grouping.texts)],
        [_passages(study, [*words.values()], tracer.groups, grouping.texts)]
        if request.passages
        else [],
    )
    compared, traced, quoted = (_without_folders(each, study.sources().paths) for each in results)
    return study.model, Findings(compared, steady, traced, quoted, grouping)
