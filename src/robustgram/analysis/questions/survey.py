"""Go from a grouped corpus to all that the page shows, with one study for every step."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...corpus.encoded import Wanted
from ...corpus.sources import Source, paths_of
from ...model.model import Model
from ...reports.packing import Packed
from ...reports.report import Findings
from ...reports.results import MOST_ROWS, read_result, unquoted_note, without_passages
from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, UsageError
from ...runtime.progress import Progress
from ...text.entries import STANDARD_INPUT
from ..design.groups import GroupColumns, Grouped, Groups
from ..models.stability import stability
from ..sample import Treatment
from ..senses.named import Finder
from ..senses.sorting import Contexts, Kinds, clustered
from ..study.data import StudyData
from ..study.opening import Embedding, open_study
from ..study.word_sets import WordSet
from . import answers
from .changes import Change
from .compare import compare_in
from .concordance import warn_if_unwritten
from .points import Tracer
from .senses import KINDS, Counter

MOST_FOLLOWED = 100  # of the words that differ most, which get more passages, and kinds
_MOST_POINTS = 400_000  # words times groups
_WIDTH = 55  # characters on each side, for the other words


@dataclass(frozen=True)
class Request:
    """What a survey is asked."""

    grouping: GroupColumns
    drift: Treatment
    words: list[Key]  # to follow, beside those that differ most
    against: list[Key]
    passages: bool
    finder: Finder


def _quote_sides(
    study: StudyData, word: WordSet, row: Change, groups: Groups
) -> list[tuple[int, Any]]:
    """A use drawn at random from each side of a word's row, with its group."""
    places = study.places(word, 1000)
    of = groups.of[study.corpus.documents.searchsorted(places, "right") - 1]
    if groups.ordered:
        first = of < groups.names.index(row.turn)  # type: ignore[arg-type]
    else:
        first = of == [groups.span(at, at) for at in range(len(groups.names))].index(row.a)
    random = np.random.default_rng([study.options.seed, int(word.rows[0])])
    sides = (np.flatnonzero(side & (of >= 0)) for side in (first, ~first))
    drawn = sorted((random.choice(own) for own in sides if len(own)), key=of.__getitem__)
    return [
        (int(of[at]), study.quoter.passage(int(places[at]), int(places[at]), _WIDTH))
        for at in drawn
    ]


def _sorted(study: StudyData, word: WordSet, finder: Finder) -> Kinds | None:
    if finder.has(study, word):
        return finder.kinds(study, word)
    with suppress(RobustgramError):
        return clustered(Contexts(study, word), KINDS)
    return None  # it has too few uses


def survey_in(study: StudyData, request: Request) -> Findings:
    """Compare the groups, trace every word that is tested, and look closer at the first."""
    asked, finder, progress = request.grouping, request.finder, study.progress
    grouped = Grouped.of(study.columns(asked.columns), asked, study.options)
    picked = not request.against
    grouping = answers.grouping_of(study, grouped.groups, asked, request.drift, picked)
    named, against = (finder.find(study, own) for own in (request.words, request.against))
    shorten, texts = answers.without_folders(study.sources().paths), grouping.texts

    comparison = compare_in(study, grouped, request.drift, reasons=True)
    rows = comparison.changes[: min(MOST_ROWS, _MOST_POINTS // len(grouping.groups))]
    tested = study.find([row.word for row in rows])
    first = [word for word, row in zip(tested, rows, strict=True) if row.significant]
    close = {w.name: w for w in [*named, *first[:MOST_FOLLOWED], *tested[:MOST_FOLLOWED]]}
    rest = [(word, row) for word, row in zip(tested, rows, strict=True) if word.name not in close]

    tracer, packed = Tracer(study, grouped, request.drift), Packed()
    words = [*close.values(), *(word for word, _ in rest)]
    lines = answers.lines_for(study, tracer, words, rows, tracer.directions(against))
    points = tracer.points(lines, progress)
    packed.add_traces(
        replace(p, note=(shorten if request.passages else unquoted_note)(p.note))
        if p.note.startswith("most")
        else p
        for p in points
        if p.word not in close
    )
    results = [
        answers.result_of(comparison, "compare", texts, shorten),
        answers.result_of([p for p in points if p.word in close], "trace", texts, shorten),
    ]

    if not request.passages:
        results = list(map(without_passages, results))

    counter, kinds, quoted = Counter(study, grouped), {}, []
    with progress.bar("Sorting uses", len(close), "words", keep=False) as advance:
        for name, word in close.items():
            if own := _sorted(study, word, finder):
                kinds[str(name)] = answers.kinds_of(
                    own, counter, shorten if request.passages else None
                )
            advance(1, "")
    if request.passages:
        warn_if_unwritten(study)
        quoted.append(
            answers.sampled_passages(study, [*close.values()], tracer.groups, texts, shorten)
        )
        for word, change in rest:
            for group, passage in _quote_sides(study, word, change, tracer.groups):
                packed.add_passage(word.name, group, shorten(passage.file), passage)
    return Findings(results[:1], [], results[1:], quoted, grouping, kinds, packed.for_page())


def survey(
    corpus: Source,
    model: Model | None,
    request: Request,
    runs: int | None,
    progress: bool | None,
    options: Mapping[str, Any],
) -> tuple[Model, Findings]:
    """Read a corpus, train unless there is a model, and survey it. `runs` check the model."""
    paths = paths_of(corpus)
    pipes = (p == STANDARD_INPUT or (p.exists() and not (p.is_file() or p.is_dir())) for p in paths)
    if runs and any(pipes):
        raise UsageError("With --runs the corpus is read twice. Save the text in a file first.")
    wanted = Wanted(request.grouping.columns, text=request.passages)
    study = open_study(
        [corpus], wanted, Embedding(model), options, Progress(progress), spread=True, passed_on=True
    )
    findings = survey_in(study, request)
    followed = {row["word"]: None for row in findings.trace[0].rows}
    if runs and (checked := [word for word in followed if word in study.model.key_to_index]):
        found = stability(corpus, checked, runs=runs, progress=progress, **options)
        findings = replace(
            findings, stability=[read_result(found, "stability", findings.trace[0].texts)]
        )
    return study.model, findings
