"""Wire up `compare`, which ranks words by how much their use differs between two corpora."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..methods import defaults
from ..model.model import Model
from ..options import AUTOMATIC, Options, listing_options, whole_number
from ..options.keywords import TrainOptions
from ..reports import figures
from ..runtime import memory
from ..runtime.arrays import Key
from ..runtime.errors import RobustgramError, UsageError, counted, some, warn
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from ..runtime.tables import Tabular, as_dict
from ..training.load_corpus import announcing
from ..training.train import Trainer, describe_choices
from . import queries
from .shuffling import Contexts, run_tests
from .sides import read_sides

FEWEST_DOCUMENTS = 3  # that must have a word, on each side
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Change:
    """A word that is too rare to judge has None for all five figures."""

    word: Key
    change: float | None  # distance less chance
    distance: float | None  # 1 − the cosine of the word's contexts on the two sides
    chance: float | None  # what shuffled documents give: their mean and two standard deviations
    p: float | None
    q: float | None  # p, corrected for the number of words
    significant: bool
    count_a: int
    count_b: int
    neighbours_a: list[Key]
    neighbours_b: list[Key]


@dataclass(frozen=True)
class Comparison(Tabular):
    a: str
    b: str
    changes: list[Change]  # the largest first
    tested: int
    discoveries: int  # among all that were tested
    fdr: float

    def to_dicts(self) -> list[dict[str, Any]]:
        return [as_dict(change) | {"a": self.a, "b": self.b} for change in self.changes]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the first words' changes between their neighbours, as PNG, SVG or PDF."""
        figures.check(Path(path))
        from ..reports.changes import draw

        draw([vars(change) for change in self.changes], self.a, self.b, Path(path))


def _judgeable(contexts: Contexts, words: list[int], least: int) -> list[int]:
    def enough(word: int) -> bool:
        documents = contexts.documents(word)[1]
        parts = (documents[contexts.on_first[documents] == side] for side in (True, False))
        return all(len(p) >= least and len(np.unique(p)) >= FEWEST_DOCUMENTS for p in parts)

    return [word for word in words if enough(word)]


def _side_model(text: Corpus, trainer: Trainer, chosen: Options) -> Model:
    """With the penalties of both sides together, and what follows a corpus's size left open."""
    own = replace(trainer.options, shrink=chosen.shrink, tie=chosen.tie)
    return trainer(text.limited(replace(own, drop_top=0)), own)


def _neighbours(model: Model, word: Key) -> list[Key]:
    known = word in model.key_to_index
    return [key for key, _ in model.most_similar(word, topn=_NEIGHBOURS)] if known else []


@listing_options()
def compare(
    a: Source,
    b: Source | None = None,
    *,
    by: str | None = None,
    words: queries.Words | None = None,
    top: int | None = None,
    fdr: float = 0.05,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Comparison:
    """Rank words by how much more their use differs than chance would have it.

    The sides are two corpora, or the two values of the column `by`, which `where` can pick. All
    words are tested, or only `words`, and `top` limits the list. Of those marked significant, a
    share of about `fdr` at most are so by chance. `options` are those of `train`.

    >>> import random, robustgram
    >>> def texts(*topics):
    ...     return [" ".join(random.choices(topic.split(), k=60)) for topic in topics * 200]
    >>> early = texts("cat dog barn mouse", "screen disk file key")
    >>> late = texts("cat dog barn", "screen disk file key mouse")
    >>> first = robustgram.compare(early, late, dim=8, sample=0, epochs=2).changes[0]
    >>> first.word, first.significant
    ('mouse', True)
    """
    if top is not None:
        whole_number(top, "--top")
    if not (isinstance(fdr, float) and 0.001 <= fdr < 1):
        raise UsageError(f"--fdr must be a number from 0.001 to below 1, not {fdr!r}.")
    display, trainer = Progress(progress), Trainer(options, Progress())
    if trainer.options.spelling == AUTOMATIC:  # words are to be alike by their use alone
        trainer.options = replace(trainer.options, spelling=0.0)
    given, listed = trainer.options, None if words is None else queries.read_words(words)
    trainer.require_trainable()
    with announcing(display):
        sides = read_sides(a, b, by, given, display, trainer.function)
        sides = replace(sides, corpus=(corpus := sides.corpus.limited(given)))
        memory.require(40 * len(corpus.ids), f"Comparing {corpus.name}", "Use less text.")
        asked = list(range(len(corpus.keys)))
        if listed:
            asked = queries.known_words(corpus.vocabulary, listed, corpus.name)[0]
        contexts = Contexts(corpus, sides.on_first)
        tested = _judgeable(contexts, asked, given.min_count)
        rare = sorted(set(asked) - set(tested)) if listed else []
        need = f"{counted(given.min_count, 'use')} in {FEWEST_DOCUMENTS} documents on each side"
        named = some([corpus.keys[word] for word in rare], 20) or "every word"
        if not tested:
            raise RobustgramError(f"Too rare to judge: {named}. A word needs {need}. Add text.")
        if rare:
            warn(f"Too rare to judge: {named}. A word needs {need}.")

        chosen = defaults.choose(corpus, given, display)
        display.say(f"Training on both sides together.{describe_choices(given, chosen)}")
        texts = [corpus.of_documents(wanted) for wanted in (sides.on_first, ~sides.on_first)]
        contexts.use(trainer(corpus, chosen).vectors, [text.counts for text in texts])
        display.say(
            f"Testing {counted(len(tested), 'word')}, by shuffling {sides.on_first.sum():,} and "
            f"{(~sides.on_first).sum():,} documents or passages."
        )
        with Team(given.threads) as team:
            tests, rates = run_tests(contexts, tested, fdr, given.seed, team)
        display.say("Training on each side, for its neighbours.")
        models = [_side_model(text, trainer, chosen) for text in texts]

    def row(word: int, *figures: Any) -> Change:
        counts = [int(text.counts[word]) for text in texts]
        near = [_neighbours(model, corpus.keys[word]) for model in models]
        return Change(corpus.keys[word], *figures, *counts, *near)

    ranked = sorted(
        zip(tests, rates.tolist(), strict=True), key=lambda r: r[0].chance - r[0].distance
    )
    changes = [
        row(t.word, t.distance - t.chance, t.distance, t.chance, t.p, q, q <= fdr)
        for t, q in ranked[:top]
    ]
    changes += [row(word, *[None] * 5, False) for word in rare]
    return Comparison(*sides.names, changes[:top], len(tests), int((rates <= fdr).sum()), fdr)
