"""How often a word's neighbours come back when the corpus is resampled."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np

from ..corpus.sources import Source
from ..corpus.vocabulary import Vocabulary
from ..formats import destination
from ..model.model import Model
from ..options import listing_options, whole_number
from ..options.keywords import TrainOptions
from ..runtime.arrays import Key, unit
from ..runtime.errors import RobustgramError, UsageError, some, warn
from ..runtime.progress import Progress
from ..runtime.spool import Spool, release
from ..runtime.tables import Rows
from . import queries
from .bootstrap import Resamples
from .intervals import interval


@dataclass(frozen=True)
class Neighbour:
    word: Key
    neighbour: Key | None  # None if the word existed in no run
    kind: str  # "neighbour" if it was found, and "pair" if it was asked about
    appeared: int  # runs in which it was among the word's nearest
    share: float | None  # of the runs in which the word existed
    similarity: float | None  # the mean over the runs in which both did
    low: float | None
    high: float | None
    existed: int
    together: int
    runs: int


class _Tally:
    """Similarities are worked out at the end, when it is known which neighbours matter."""

    def __init__(self, vocabulary: Vocabulary, asked: list[int], top: int) -> None:
        self._vocabulary, self._top, self._runs = vocabulary, top, 0
        self._seen = {word: Counter[int]() for word in asked}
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
                seen.update(rows[key] for key, _ in model.most_similar(keys[word], topn=self._top))

    def rows(self, words: list[int], pairs: list[tuple[int, int]]) -> list[Neighbour]:
        keys = self._vocabulary.keys
        units = self._units.finish().reshape(self._runs, len(keys), -1)

        def row(word: int, other: int, kind: str) -> Neighbour:
            cosines = np.einsum("ij,ij->i", units[:, word], units[:, other]).clip(-1, 1)
            cosines, existed = cosines[~np.isnan(cosines)], self._existed[word]
            mean, appeared = (
                float(cosines.mean()) if len(cosines) else None,
                self._seen[word][other],
            )
            often = appeared, appeared / existed if existed else None
            near = mean, *interval(cosines.tolist(), mean or 0, limit=1)
            runs = existed, len(cosines), self._runs
            return Neighbour(keys[word], keys[other], kind, *often, *near, *runs)

        found = []
        for word in words:
            near = [row(word, other, "neighbour") for other in self._seen[word]]
            near.sort(key=lambda entry: (-entry.appeared, -(entry.similarity or 0)))
            none = Neighbour(
                keys[word], None, "neighbour", 0, None, None, None, None, 0, 0, self._runs
            )
            found += near[: self._top] or [none]
            release(units)
        found += [row(*pair, "pair") for pair in pairs]
        if shaky := [keys[word] for word in self._seen if self._existed[word] < 0.9 * self._runs]:
            warn(
                "These words were missing from over a tenth of the runs, so their results rest on "
                f"a few passages: {some(shaky, 20)}. Read those with `robustgram concordance`."
            )
        return found


def _prepare(folder: Path) -> None:
    destination.make_folder(folder)
    if earlier := next(folder.glob("run-*.model"), None):
        raise RobustgramError(
            f"{folder} has runs already, such as {earlier.name}. Name another folder for "
            "--save-models, or remove them."
        )
    destination.check(folder / "run-1.model")


@listing_options()
def stability(
    corpus: Source,
    words: queries.Words | None = None,
    pairs: queries.Pairs | None = None,
    *,
    runs: int = 20,
    resample: str = "document",
    top: int = 10,
    save_models: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Rows[Neighbour]:
    """Each word's `top` steadiest neighbours over the runs of `bootstrap`, and then the pairs.

    `words` and `pairs` are lists or files. `save_models` names a folder that keeps the runs.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> (row,) = robustgram.stability(texts, pairs=[("cat", "mouse")], runs=3, dim=8, sample=0)
    >>> row.word, row.neighbour, row.together
    ('cat', 'mouse', 3)
    """
    whole_number(top, "--top")
    if words is None and pairs is None and not save_models:
        raise UsageError("Say what to look at, with --words or --pairs, or give --save-models.")
    display = Progress(progress)
    resamples = Resamples(runs, resample, options, display, fewest=2)
    listed = [] if words is None else queries.read_words(words)
    paired = [] if pairs is None else queries.read_pairs(pairs)
    if save_models:
        _prepare(Path(save_models))

    text = resamples.read(corpus)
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
