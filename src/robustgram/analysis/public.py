"""A study in Python: a corpus that is read once, with the questions as its methods."""

import os
from pathlib import Path
from typing import Any, Unpack

from ..corpus.encoded import Wanted
from ..corpus.sources import Source
from ..formats import destination, output_kinds
from ..model.model import Model
from ..options import CHECKPOINT_EVERY, listing_options, named_files
from ..options.keywords import TrainOptions
from ..reports.report import Page
from ..runtime.errors import counted
from ..runtime.progress import Progress
from .embedders.functions import Function
from .questions.compare import compare
from .questions.concordance import concordance
from .questions.regress import regress
from .questions.report import report
from .questions.senses import senses
from .questions.trace import trace
from .questions.uses import Uses, uses_in
from .senses.named import Finder
from .study import saving
from .study.opening import Embedding, File, Opened, open_study
from .study.word_sets import WordSets, read_word_sets


class Study(Opened):
    """A corpus with its columns, its model, and where each word occurs. It never changes.

    `corpus` is a study's file, which is mapped, or texts, which are read with the `options` of
    `train`. Their model is trained at the first question, unless a `model` is given. `trace`,
    `compare`, `regress`, `senses`, `concordance` and `report` are the functions of those names, and
    any function that takes a corpus takes a `Study`.

    >>> import random, robustgram
    >>> words = "The cat dog saw a rat.".split()
    >>> texts = [" ".join(random.choices(words, k=30)) for _ in range(50)]
    >>> study = robustgram.Study(texts, dim=8)
    >>> use = study.uses("the")[0]
    >>> use.passage[use.start : use.stop], len(study.concordance("rat", top=3))
    ('The', 3)
    """

    __module__ = "robustgram"

    def __init__(
        self,
        corpus: Source,
        *,
        model: Model | File | None = None,
        progress: bool | None = None,
        **options: Unpack[TrainOptions],
    ) -> None:
        sources = saving.sources_of(corpus, named_files(options))
        wanted = Wanted(every_column=True, text=True)
        self._hold(
            open_study(
                [corpus],
                wanted,
                Embedding(model),
                options,
                Progress(progress),
                known_sources=sources,
                is_question=False,
            )
        )

    def __repr__(self) -> str:
        tokens, documents = len(self._corpus.ids), len(self._corpus.documents) - 1
        return f"<robustgram.Study: {counted(tokens, 'token')}, {counted(documents, 'document')}>"

    trace = trace
    compare = compare
    regress = regress
    concordance = concordance
    senses = senses

    def report(self, path: File, *, by: str, **arguments: Any) -> Page:
        """Write the page of `robustgram.report` for this study."""
        return report(arguments.pop("model", None), path, corpus=self, by=by, **arguments)

    @property
    def model(self) -> Model:
        return self._data.model

    def uses(
        self,
        words: WordSets,
        *,
        embedder: Function | None = None,
        transform: File | None = None,
        labels: File | None = None,
        **options: Unpack[TrainOptions],
    ) -> Uses:
        """A table with a row for each use of some words: its passage, its columns and its vector.

        `where` picks documents. `embedder` is a function of your own. It takes a list of passages
        and a list of the word's (start, stop) in each, and returns a row of numbers for each.
        """
        embedding, listed = Embedding(None, transform, embedder), read_word_sets(words)
        study = open_study([self], Wanted(text=True), embedding, options, self._data.progress)
        return uses_in(study, Finder(labels).find(study, listed))

    def info(self) -> dict[str, Any]:
        """What the study holds, as plain data. It warns if its texts have changed since."""
        return saving.describe(self._data)

    def save(self, path: File, *, tokens_only: bool = False) -> None:
        """Write the study as one file. `tokens_only` is as for `study`."""
        destination.check(Path(path), output_kinds.STUDY, self._data.sources().roots)
        saving.save(self._data, Path(path), tokens_only)


@listing_options()
def study(
    corpus: Source,
    path: str | os.PathLike[str],
    *,
    model: Model | str | os.PathLike[str] | None = None,
    tokens_only: bool = False,
    resume: bool = True,
    checkpoint_every: float = CHECKPOINT_EVERY,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Study:
    """Read a corpus, train on it unless there is a `model`, and save all that questions need.

    With `tokens_only`, capitals and punctuation are not kept, which makes the file smaller. It does
    not hide the text, since every word is still there in order. A build that was stopped goes on
    from its last checkpoint, unless `resume` is false.

    >>> import pathlib, robustgram, tempfile
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> path = pathlib.Path(tempfile.mkdtemp(), "fables.study")
    >>> robustgram.study(texts, path, model=robustgram.train(texts, dim=8))
    <robustgram.Study: 1,000 tokens, 200 documents>
    >>> robustgram.Study(path).concordance("king")[0].right
    ' ruled his land'
    """
    shown = Progress(progress)
    saving.build(corpus, Path(path), model, tokens_only, options, shown, resume, checkpoint_every)
    return Study(path, progress=progress)
