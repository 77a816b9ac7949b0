"""Search for the options that suit a corpus, by cross-validation."""

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from statistics import mean, stdev
from typing import Any, Unpack

import numpy as np

from ..corpus.encoded import Corpus, choose_words
from ..corpus.folds import divisible, split
from ..corpus.sources import Source
from ..evaluation.evaluate import rows_of, score
from ..evaluation.held_out import predictor
from ..evaluation.next_item import mrr_of_all_steps, require_steps
from ..methods import defaults
from ..methods.fit import DivergenceError
from ..methods.likelihood import likelihood
from ..model.model import OWN_TOKENIZER, Model
from ..model.new_text import all_tokens
from ..options import (
    MACHINE_OPTIONS,
    OPTIONS,
    TEXT_OPTIONS,
    WINDOW_METHODS,
    Options,
    flag,
    listing_options,
    resolve,
    whole_number,
)
from ..options.keywords import TrainOptions
from ..reports import figures
from ..runtime.errors import RobustgramError, UsageError, counted, warn
from ..runtime.progress import Progress
from ..runtime.tables import Tabular, as_dict
from ..text.word_pairs import Judgements, read_judgements
from ..training.load_corpus import announcing, own_tokenizer, read_choosing
from ..training.many_runs import Place, spread
from ..training.train import Trainer
from .search import Point, Run, Search

_VOCABULARY = "min_count", "drop_top"
_UNTUNABLE = {*TEXT_OPTIONS, "method", "loss", *MACHINE_OPTIONS} - {*_VOCABULARY}
# These change what is predicted, or leave the predictions as they are.
_UNLIKE = "window", "sample", "ns_exponent", "vectors", "center", *_VOCABULARY
_FACTORS = {"shrink": (0, 1 / 3, 1, 3, 9), "spelling": (0, 1 / 3, 1, 3), "tie": (0, 1, 10)}


@dataclass(frozen=True)
class Trial:
    options: dict[str, Any]  # those that were varied
    score: float | None  # None if training diverged
    gain: float | None  # over the starting options, on the same folds
    error: float | None  # the gain's standard error, given two folds or more
    folds: int


@dataclass(frozen=True)
class Tuning(Tabular):
    measure: str
    trials: list[Trial]  # the best first
    options: dict[str, Any]  # all of the best one's, for `train`
    model: Model | None  # trained with those on the whole corpus, with `refit`

    def to_dicts(self) -> list[dict[str, Any]]:
        rows = map(as_dict, self.trials)
        return [{**row.pop("options"), **row} for row in rows]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the gains over each pair of options, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ..reports.surface import draw

        draw([(trial.options, trial.gain) for trial in self.trials], self.measure, Path(path))


def _axes(grid: Mapping[str, Any], given: dict[str, Any], likely: bool) -> dict[str, list[Any]]:
    axes = {}
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable) or not (tried := [*values]):
            raise UsageError(f"The grid needs a list of values for {name}, not {values!r}.")
        if given.get(name) is not None:
            raise UsageError(f"{flag(name)} is both fixed and searched. Leave out one.")
        if name in _UNTUNABLE or (name in OPTIONS and OPTIONS[name].file):
            raise UsageError(f"{flag(name)} cannot be searched. Run tune once for each value.")
        axes[name] = sorted({getattr(resolve({**given, name: v}), name) for v in tried})
        if likely and name in _UNLIKE:
            raise UsageError(
                f"Held-out likelihood cannot compare values of {flag(name)}. "
                "Judge them on a file of your own, with --test or --next-item."
            )
    return axes


def _penalty_axes(start: Options, given: Mapping[str, Any]) -> dict[str, list[float]]:
    scale = start.shrink or 0.3
    middles = {"shrink": scale, "spelling": start.spelling, "tie": start.tie}
    return {
        name: sorted({defaults.rounded(middle * factor) for factor in _FACTORS[name]})
        for name, middle in middles.items()
        if start.method == "rg" and middle and given.get(name) is None
    }


def _nearest(values: list[Any], wanted: Any) -> int:
    if isinstance(wanted, str):
        return values.index(wanted) if wanted in values else 0
    return int(np.argmin([abs(value - wanted) for value in values]))


def _judge(
    judgements: Judgements | None, sequences: Source | None, corpus: Corpus, options: Options
) -> tuple[str, Callable[[Model, Corpus], float]]:
    """The measure's name, and its value for a model and held-out text."""
    if sequences is not None:  # they are read here, since workers may not have the file
        reading = replace(options, metadata="", where=())
        text = all_tokens(corpus.vocabulary, sequences, reading)
        require_steps(corpus.vocabulary, text)
        return "MRR of the next item", lambda model, _: mrr_of_all_steps(model, text)
    if not judgements:
        name = "held-out log-likelihood"
        return name, lambda model, held: likelihood(predictor(model), held, exact=False).sampled
    test = judgements.path

    def on_shared_words(model: Model, held: Corpus) -> float:
        found = score(model, judgements, among=set(held.keys))
        if found.score is None:
            raise RobustgramError(
                f"{test} cannot judge this corpus: the vocabulary covers {found.covered} of its "
                f"{counted(found.total, 'line')}. Give another, or leave out --test."
            )
        return found.score

    return f"score on {test.name}", on_shared_words


def _trials(search: Search, settings: Callable[[Point], dict[str, Any]]) -> list[Trial]:
    def trial(point: Point) -> Trial:
        scores, gains = search.scores[point], search.gains(point)
        if not math.isfinite(sum(gains)):
            return Trial(settings(point), None, None, None, len(scores))
        error = stdev(gains) / len(gains) ** 0.5 if len(gains) > 1 else None
        return Trial(settings(point), level + mean(gains), mean(gains), error, len(scores))

    level = mean(next(iter(search.scores.values())))
    return [trial(point) for point in search.ranked()]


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
    """Search the penalties that `options` leave open, and the values that `grid` lists.

    Runs are judged by the likelihood of held-out documents, on the `test` file, or by the MRR
    of the `next_item` sequences. The search ends within about `budget` seconds. With `refit`, that
    includes training the best model.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> found = robustgram.tune(texts, {"lr": [1e-6, 0.05]}, method="sg", sample=0, folds=2)
    >>> found.trials[0].options
    {'lr': 0.05}
    """
    began, display = time.monotonic(), Progress(progress)
    folds = whole_number(folds, "--folds", 2, 100)
    if not (isinstance(budget, Real) and budget > 0):
        raise UsageError(f"--budget must be a number of seconds above 0, not {budget!r}.")
    if test and next_item is not None:
        raise UsageError("Choose one of --test and --next-item.")
    if "try" in options:
        raise UsageError('In Python, the values to try go in grid, as in grid={"dim": [50, 100]}.')
    trainer = Trainer(options, Progress())
    axes = _axes(
        grid or {},
        {**own_tokenizer(options)[0], "init": trainer.options.init or None},
        likely=not test and next_item is None,
    )
    judgements, method = read_judgements(Path(test)) if test else None, trainer.options.method
    if not test and next_item is None and method not in WINDOW_METHODS:
        raise UsageError(f"--method {method} has no held-out likelihood. Give --test.")
    if method != "rg" and not axes:
        raise UsageError("Only Robust Gram has penalties to search. Name an option with --try.")

    def limits(low: Callable[..., int]) -> dict[str, Any]:
        return {n: low(axes.get(n, [getattr(trainer.options, n)])) for n in _VOCABULARY}

    with announcing(display):
        least = replace(trainer.options, min_count=limits(min)["min_count"], drop_top=0)
        least = replace(least, learn_count=0)
        fixed = trainer.fixed_count or "min_count" in axes
        text, least = read_choosing(corpus, least, display, trainer.function, fixed)
        trainer.options = (
            trainer.options if fixed else replace(trainer.options, min_count=least.min_count)
        )
        whole = divisible(text)
        if judgements:
            shared = choose_words(text.counts, replace(least, **limits(max)), text.name)
            covered = np.isin(rows_of(text.vocabulary, judgements), shared).all(axis=1)
            judgements.warn_if_thin(covered.sum())
        judged_by, judge = _judge(judgements, next_item, whole, replace(least, **whole.read_with))
        start = defaults.choose(whole, trainer.options, display)
        axes = _penalty_axes(start, options) | axes
        if not axes:
            raise UsageError("Every penalty is fixed. Leave one out, or name an option with --try.")
        places = np.random.default_rng(start.seed).permutation(len(whole.documents) - 1) % folds

        def settings(point: Point) -> dict[str, Any]:
            return {name: axes[name][place] for name, place in zip(axes, point, strict=True)}

        recent: dict[tuple[int, ...], tuple[Corpus, Corpus]] = {}

        def parts(fold: int, min_count: int, drop_top: int) -> tuple[Corpus, Corpus]:
            if (key := (fold, min_count, drop_top)) not in recent:
                for old in list(recent)[:-1]:
                    del recent[old]
                words = replace(start, min_count=min_count, drop_top=drop_top)
                recent[key] = split(whole, places != fold, places == fold, words)
            return recent[key]

        def run(job: Run, place: Place) -> float:
            (point, fold), chosen = job, place.options(replace(start, **settings(job[0])))
            try:
                model = trainer(parts(fold, chosen.min_count, chosen.drop_top)[0], chosen)
                # The smallest vocabulary searched has the words that all runs share.
                return judge(model, parts(fold, *limits(max).values())[1])
            except DivergenceError:
                if point == origin:
                    raise
                return -math.inf

        def scores(jobs: list[Run]) -> list[float]:
            for (point, fold), value in zip(jobs, found := runs.do(jobs), strict=True):
                shown = " ".join(f"{flag(name)} {v}" for name, v in settings(point).items())
                display.say(f"Fold {fold + 1}, {shown}: {value:.4f}".replace("-inf", "diverged"))
            return found

        origin = tuple(_nearest(values, getattr(start, name)) for name, values in axes.items())
        search = Search([len(values) for values in axes.values()], origin, folds)
        with spread(run, start) as runs:
            search.run(scores, runs.width, began + budget, refit * folds / (folds - 1))
        trials = _trials(search, settings)
        if len(trials) == 1 < search.planned // folds:
            warn(f"{budget:g} seconds allowed one run, so nothing was compared. Raise --budget.")
        elif trials[0].folds < folds:
            warn(f"The budget ran out after {trials[0].folds} of {folds} folds. Raise --budget.")
        best, model = replace(start, **trials[0].options), None
        if refit:
            trainer.progress = display
            model = trainer(text.limited(best), Place(best.threads).options(best))
    own = {"tokenizer": OWN_TOKENIZER} if text.word_rules.name == "custom" else {}
    return Tuning(judged_by, trials, best.used() | own, model)
