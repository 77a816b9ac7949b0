"""How often a word's neighbours come back when the corpus is resampled."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np

from ...corpus.encoded import Corpus
from ...corpus.sources import Source
from ...corpus.vocabulary import Vocabulary
from ...formats import destination, output_kinds
from ...model.model import Model
from ...options import listing_options, whole_number
from ...options.keywords import TrainOptions
from ...runtime.arrays import Floats, Key, unit
from ...runtime.errors import RobustgramError, UsageError, some, warn
from ...runtime.progress import Progress
from ...runtime.spool import Spool, release
from ...runtime.tables import Rows
from ..study import queries
from ..study.word_sets import WordSets, find_word_sets, is_set, read_word_sets
from .bootstrap import Resamples
from .intervals import interval, reach


@dataclass(frozen=True)
class Neighbour:
    word: Key
    neighbour: Key | None  # None if the word existed in no run
    kind: str  # "neighbour" if it was found, and "pair" if it was asked about
    appeared: int  # runs in which it was among the word's nearest
    share: float | None  # of the runs in which the word existed
    similarity: float | None  # the mean over the runs in which both did
    low: float | None  # where that of another such corpus would lie, 95 times in 100
    high: float | None
    existed: int
    together: int
    runs: int


class _Tally:
    """Similarities are worked out at the end, when it is known which neighbours matter."""

    def __init__(self, vocabulary: Vocabulary, asked: list[int], top: int) -> None:
        self._vocabulary, self._top, self._runs = vocabulary, top, 0
        self._seen = {word: Counter[int]() for word in asked}
        self._picks: dict[int, list[tuple[int, int]]] = {word: [] for word in asked}
        self._existed, self._units = Counter[int](), Spool(np.float32, share=0)

    def add(self, model: Model) -> None:
        keys, rows = self._vocabulary.keys, self._vocabulary.rows
        units = np.full((len(keys), model.vector_size), np.nan, np.float32)
        units[[rows[key] for key in model]] = unit(model.vectors)
        self._units.append(units)
        self._runs += 1
        for word, seen in self._seen.items():
            if keys[word] in model.key_to_index:
                self._existed[word] += 1
                near = [rows[key] for key, _ in model.most_similar(keys[word], topn=self._top)]
                self._picks[word] += [(self._runs - 1, other) for other in near]
                seen.update(near)

    def rows(self, words: list[int], pairs: list[tuple[int, int]]) -> list[Neighbour]:
        keys = self._vocabulary.keys
        units = self._units.finish().reshape(self._runs, len(keys), -1)

        def cosines(word: int, other: int) -> Floats:
            found: Floats = np.einsum("ij,ij->i", units[:, word], units[:, other]).clip(-1, 1)
            return found

        def luck(word: int) -> tuple[float, float]:
            """How much nearer a run's neighbours are than in other runs, and their variance."""
            each = {other: cosines(word, other) for other in self._seen[word]}
            each = {other: c for other, c in each.items() if np.count_nonzero(~np.isnan(c)) > 1}
            leads = [
                each[other][run] - np.nanmean(np.delete(each[other], run))
                for run, other in self._picks[word]
                if other in each
            ]
            spreads = [np.nanvar(c, ddof=1) for c in each.values()]
            return (float(np.mean(leads)), float(np.mean(spreads))) if leads else (0.0, 0.0)

        def row(word: int, other: int, picked: tuple[float, float] | None = None) -> Neighbour:
            values, existed = cosines(word, other), self._existed[word]
            values, appeared = values[~np.isnan(values)], self._seen[word][other]
            mean = float(values.mean()) if len(values) else None
            bounds = interval(values.tolist(), mean or 0, limit=1)
            if picked and mean is not None and len(values) > 1:
                # It was picked partly by luck, which another corpus will not repeat.
                lead, half = picked[0], reach((values.var(ddof=1) + picked[1]) / 2, len(values))
                bounds = max(mean - lead - half, -1), min(max(mean - lead + half, mean), 1)
            often = appeared, appeared / existed if existed else None
            kind, runs = "neighbour" if picked else "pair", (existed, len(values), self._runs)
            return Neighbour(keys[word], keys[other], kind, *often, mean, *bounds, *runs)

        found = []
        for word in words:
            picked = luck(word)
            near = [row(word, other, picked) for other in self._seen[word]]
            near.sort(key=lambda entry: (-entry.appeared, -(entry.similarity or 0)))
            none = Neighbour(
                keys[word], None, "neighbour", 0, None, None, None, None, 0, 0, self._runs
            )
            found += near[: self._top] or [none]
            release(units)
        found += [row(*pair) for pair in pairs]
        if shaky := [keys[word] for word in self._seen if self._existed[word] < 0.9 * self._runs]:
            warn(
                "These words were missing from over a tenth of the runs, so their results rest on "
                f"a few passages: {some(shaky, 20)}. Read those with `robustgram concordance`."
            )
        return found


def _merged(corpus: Corpus, sets: list[Key], progress: Progress) -> Corpus:
    """The corpus with the forms of each set as one word, which has the set's name."""
    keys, ranks = list(corpus.keys), np.arange(len(corpus.keys), dtype=np.int32)
    for word in find_word_sets(corpus.vocabulary, sets, corpus.name, progress)[0]:
        if taken := [keys[row] for row in word.rows if ranks[row] != row]:
            raise UsageError(f"{word.name!r} shares {some(taken)} with another set. Part them.")
        if word.name not in corpus.vocabulary.rows:
            ranks[word.rows] = len(keys)
            keys.append(word.name)
    return corpus.under(keys, ranks)


def _prepare(folder: Path) -> None:
    destination.make_folder(folder)
    if earlier := next(folder.glob("run-*.model"), None):
        raise RobustgramError(
            f"{folder} has runs already, such as {earlier.name}. Name another folder for "
            "--save-models, or remove them."
        )
    destination.check(folder / "run-1.model", output_kinds.MODEL)


@listing_options()
def stability(
    corpus: Source,
    words: WordSets | None = None,
    pairs: queries.Pairs | None = None,
    *,
    runs: int = 20,
    resample: str = "document",
    top: int = 10,
    columns: Sequence[int | str] | None = None,
    save_models: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Rows[Neighbour]:
    """Each word's `top` steadiest neighbours over the runs of `bootstrap`, and then the pairs.

    `words` and `pairs` are lists or files, and `columns` picks from a wide file of pairs. A word
    may be a set, such as "colour|color" or "boil*". `save_models` is a folder that keeps the runs.

    >>> import random, robustgram
    >>> topics = ["the cat chased a mouse", "our king ruled his land"] * 50
    >>> texts = [" ".join(random.choices(topic.split(), k=20)) for topic in topics]
    >>> (row,) = robustgram.stability(texts, pairs=[("cat", "mouse")], runs=3, dim=8, sample=0)
    >>> row.word, row.neighbour, row.together
    ('cat', 'mouse', 3)
    """
    whole_number(top, "--top")
    if words is None and pairs is None and not save_models:
        raise UsageError("Say what to look at, with --words or --pairs, or give --save-models.")
    display = Progress(progress)
    resamples = Resamples(runs, resample, options, display, fewest=2)
    listed = [] if words is None else read_word_sets(words)
    paired = [] if pairs is None else queries.read_pairs(pairs, columns)
    if save_models:
        _prepare(Path(save_models))

    sets = list(
        filter(is_set, dict.fromkeys([*listed, *(word for pair in paired for word in pair)]))
    )
    text = resamples.read(corpus, every_word=bool(sets))
    text = resamples.take(_merged(text, sets, display) if sets else text, every_word=bool(sets))
    vocabulary = text.vocabulary
    asked = queries.known_words(vocabulary, listed, text.name)[0] if listed else []
    couples = queries.KnownPairs(vocabulary, paired, text.name).rows if paired else []
    tally = _Tally(vocabulary, asked + [first for first, _ in couples], top)
    for number, model in enumerate(resamples.models(), 1):
        if asked or couples:
            tally.add(model)
        if save_models:
            model.save(Path(save_models, f"run-{number:0{len(str(runs))}}.model"))
    if save_models:
        display.say(f"Saved the runs in {save_models}.")
    return Rows(tally.rows(asked, couples) if asked or couples else [])
