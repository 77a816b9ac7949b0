"""Search for the options that suit a corpus, by cross-validation.

The options that are searched are the axes of a grid, and a point of the grid has one value for
each. A run trains with a point's options on all the folds of the documents but one, and a judge
scores the model. A trial sums up the runs of one point. Its gain is how much better it scored than
the starting point, which is the point nearest to the options that `train` would have chosen.
"""

import math
import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from statistics import mean, stdev
from typing import Any, Unpack

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.folds import divisible
from ..corpus.sources import Source
from ..corpus.word_choice import choose_words
from ..evaluation.measures import find_test_words
from ..methods import defaults
from ..model.model import TOKENIZER_PLACEHOLDER, Model
from ..options import WINDOW_METHODS, Options, flag, listing_options, whole_number
from ..options.keywords import TrainOptions
from ..reports import figures
from ..runtime.errors import UsageError, warn
from ..runtime.progress import Progress
from ..runtime.tables import Tabular, as_dict
from ..text.word_pairs import Judgements, read_judgements
from ..training.load_corpus import (
    announcing_first_compile,
    read_and_choose_vocabulary,
    split_off_tokenizer,
)
from ..training.many_runs import RunSlot, job_runner
from ..training.train import Trainer
from .cross_validation import DIVERGED, CrossValidation, strictest_limits
from .grid import Axes, penalty_axes, settings_at, user_axes
from .judges import judge_by_likelihood, judge_by_next_item, judge_by_test_file
from .search import Point, Run, Search


@dataclass(frozen=True)
class Trial:
    """How well one setting of the options did in `tune`.

    `options` has the values that were tried. `score` is higher for a better model, and is None if
    training diverged. `gain` is how much better the setting scored than the starting options, and
    `error` is the standard error of that gain. `folds` is the number of folds that it was tried on.
    """

    options: dict[str, Any]  # those that were varied
    score: float | None  # None if training diverged
    gain: float | None  # over the starting options, on the same folds
    error: float | None  # the gain's standard error, given two folds or more
    folds: int


@dataclass(frozen=True)
class Tuning(Tabular):
    """The result of `tune`. As a table, it has a row for each setting that was tried.

    `trials` lists those settings with the best first, and `measure` says how they were scored.
    `options` has all the options of the best one, ready for `train(corpus, **result.options)`. With
    `refit`, `model` has been trained with those options on the whole corpus.
    """

    measure: str
    trials: list[Trial]  # the best first
    options: dict[str, Any]  # all the options of the best trial, for `train`
    model: Model | None  # trained with these options on the whole corpus, with `refit`

    def to_dicts(self) -> list[dict[str, Any]]:
        rows = []
        for trial in self.trials:
            fields = as_dict(trial)
            varied_options = fields.pop("options")
            rows.append(varied_options | fields)
        return rows

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the gains over each pair of options, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ..reports.surface import draw

        draw([(trial.options, trial.gain) for trial in self.trials], self.measure, Path(path))


@listing_options()
def tune(
    corpus: Source,
    grid: Mapping[str, Iterable[Any]] | None = None,
    *,
    test: str | os.PathLike[str] | None = None,
    next_item: Source | None = None,
    folds: int = 5,
    budget: float = 300,
    refit: bool = False,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Tuning:
    """Train with many settings, to find the options that suit a corpus best.

    The search covers each of Robust Gram's penalties that you do not give in `options`, and the
    values that `grid` lists for any other option. The documents are split into `folds` parts, and
    each model is trained on all the parts but one.

    By default, a model is judged by how well it predicts the part that was left out. Give `test` to
    judge by a file of word pairs or analogies instead, or `next_item` to judge by how well the next
    items of those sequences are predicted (their mean reciprocal rank).

    The search ends within about `budget` seconds. With `refit`, a model is then trained on the
    whole corpus with the best options, and the budget includes that time.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> result = robustgram.tune(texts, {"lr": [1e-6, 0.05]}, method="sg", sample=0, folds=2)
    >>> result.trials[0].options
    {'lr': 0.05}
    """
    began = time.monotonic()
    display = Progress(progress)
    folds = whole_number(folds, "--folds", 2, 100)
    _check_arguments(budget, test, next_item, options)
    trainer = Trainer(options, Progress())  # the runs themselves show no progress
    by_likelihood = not test and next_item is None
    axes = user_axes(grid or {}, _fixed_options(options, trainer), by_likelihood)
    judgements = read_judgements(Path(test)) if test else None
    _check_method(trainer.options.method, axes, by_likelihood)

    with announcing_first_compile(display):
        text, reading_options, base_options = _read_corpus(corpus, axes, trainer, display)
        divisible_text = divisible(text)  # cut into passages, if its documents cannot make folds

        if next_item is not None:
            # A stored corpus was read earlier, and brings the options of that reading with it.
            sequence_options = replace(reading_options, **text.read_with)
            judge = judge_by_next_item(next_item, divisible_text, sequence_options)
        elif judgements:
            _warn_if_few_lines_are_shared(judgements, text, axes, base_options)
            judge = judge_by_test_file(judgements)
        else:
            judge = judge_by_likelihood()

        start = defaults.choose_options(divisible_text, base_options, display)
        axes = penalty_axes(start, options) | axes
        if not axes:
            raise UsageError(
                "Every penalty is fixed by your options, so there is nothing to search. Leave out "
                "one of --shrink, --tie and --spelling, or name an option with --try."
            )
        validation = CrossValidation(divisible_text, folds, trainer, judge, axes, start)
        search = _run_search(validation, began + budget, refit, display)

        trials = [_trial(search, axes, point) for point in search.ranked()]
        if len(trials) == 1 and len(search.points) > 1:
            warn(
                f"The budget of {budget:g} seconds allowed only one run, so nothing was compared, "
                "and the result is just the starting options. Raise --budget."
            )
        elif trials[0].folds < folds:
            warn(
                f"The budget ran out after {trials[0].folds} of {folds} folds, so it is less sure "
                "which options are best. Raise --budget."
            )

        best = replace(start, **trials[0].options)
        model = None
        if refit:
            trainer.progress = display
            options_without_ray = RunSlot(best.threads).options(best)
            model = trainer(text.with_limited_vocabulary(best), options_without_ray)

    best_options = best.used()
    if text.word_rules.name == "custom":  # the user's tokenizer function must be given again
        best_options = best_options | {"tokenizer": TOKENIZER_PLACEHOLDER}
    return Tuning(judge.name, trials, best_options, model)


def _check_arguments(
    budget: float,
    test: str | os.PathLike[str] | None,
    next_item: Source | None,
    options: Mapping[str, Any],
) -> None:
    """Refuse arguments that are wrong whatever the corpus and the method."""
    if not (isinstance(budget, Real) and budget > 0):
        raise UsageError(f"--budget must be a number of seconds above 0, not {budget!r}.")
    if test and next_item is not None:
        raise UsageError("Choose one of --test and --next-item.")
    if "try" in options:
        raise UsageError('In Python, the values to try go in grid, as in grid={"dim": [50, 100]}.')


def _check_method(method: str, axes: Axes, by_likelihood: bool) -> None:
    """Refuse a method that the measure cannot judge, or that has nothing to search."""
    if by_likelihood and method not in WINDOW_METHODS:
        raise UsageError(
            f"--method {method} has no held-out likelihood, since it does not predict words, so "
            "tune needs another way to judge its models. Give --test with a file of word pairs or "
            "analogies."
        )
    if method != "rg" and not axes:
        raise UsageError(
            "Only Robust Gram has penalties to search, so this method leaves nothing to compare. "
            "Name an option with --try, as in --try dim=50,100."
        )


def _fixed_options(options: Mapping[str, Any], trainer: Trainer) -> dict[str, Any]:
    """The user's options as `resolve` takes them: no tokenizer function, and `init` as a name."""
    plain_options, _ = split_off_tokenizer(options)
    init_name = trainer.options.init if trainer.options.init else None
    return {**plain_options, "init": init_name}


def _read_corpus(
    corpus: Source, axes: Axes, trainer: Trainer, display: Progress
) -> tuple[Corpus, Options, Options]:
    """Read the corpus once, with every word that any run needs.

    Return the text, the options by which it was read, and the options that the search is based on.
    Those are the user's, with a --min-count chosen to suit the corpus if the user gave none.
    """
    lowest_min_count = min(axes.get("min_count", [trainer.options.min_count]))
    widest_options = replace(trainer.options, min_count=lowest_min_count, drop_top=0, learn_count=0)
    min_count_given = trainer.min_count_given or "min_count" in axes
    text, reading_options = read_and_choose_vocabulary(
        corpus, widest_options, display, trainer.tokenizer, min_count_given
    )
    base_options = trainer.options
    if not min_count_given:
        base_options = replace(base_options, min_count=reading_options.min_count)
    return text, reading_options, base_options


def _warn_if_few_lines_are_shared(
    test: Judgements, text: Corpus, axes: Axes, options: Options
) -> None:
    """Warn if the words that all the runs share cover under half of the test's lines."""
    limits = strictest_limits(axes, options)
    strictest = replace(options, min_count=limits.min_count, drop_top=limits.drop_top)
    shared_word_ids = choose_words(text.counts, strictest, text.name)
    is_covered = np.isin(find_test_words(text.vocabulary, test), shared_word_ids).all(axis=1)
    test.warn_if_thin(is_covered.sum())


def _run_search(
    validation: CrossValidation, deadline: float, refit: bool, display: Progress
) -> Search:
    """Search on this machine or on Ray until `deadline`, and show each run's score."""
    folds = validation.folds
    axis_sizes = [len(values) for values in validation.axes.values()]
    search = Search(axis_sizes, validation.start_point, folds)
    # Keep time for the refit. It trains on all the folds, and so takes a little longer than a run.
    spare_batches = folds / (folds - 1) if refit else 0

    with job_runner(validation.score, validation.start) as workers:

        def score_runs(runs: list[Run]) -> list[float]:
            scores = workers.do(runs)
            for run, score in zip(runs, scores, strict=True):
                display.say(_describe_run(run, score, validation.axes))
            return scores

        search.run(score_runs, workers.parallel_jobs, deadline, spare_batches)
    return search


def _describe_run(run: Run, score: float, axes: Axes) -> str:
    """A line such as "On fold 1, --shrink 0.3 --tie 0.1 scored -1.2345."."""
    settings = settings_at(axes, run.point)
    flags = " ".join(f"{flag(name)} {value}" for name, value in settings.items())
    outcome = "diverged" if score == DIVERGED else f"scored {score:.4f}"
    return f"On fold {run.fold + 1}, {flags} {outcome}."


def _trial(search: Search, axes: Axes, point: Point) -> Trial:
    """Sum up a point's runs.

    The trial's score is the starting point's mean score plus this point's mean gain, so that the
    scores of points that were tried on different numbers of folds can be compared.
    """
    settings = settings_at(axes, point)
    n_folds = len(search.scores[point])
    gains = search.gains(point)
    if not math.isfinite(sum(gains)):  # a run diverged
        return Trial(settings, score=None, gain=None, error=None, folds=n_folds)
    gain = mean(gains)
    standard_error = stdev(gains) / len(gains) ** 0.5 if len(gains) > 1 else None
    score = mean(search.scores[search.start]) + gain
    return Trial(settings, score=score, gain=gain, error=standard_error, folds=n_folds)
