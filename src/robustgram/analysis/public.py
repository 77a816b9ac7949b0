"""A study in Python: a corpus that is read once, with the questions as its methods."""

from pathlib import Path
from typing import Any, Unpack

from ..corpus.encoded import Extras
from ..corpus.sources import Source
from ..formats import destination, output_kinds
from ..model.model import Model
from ..options import CHECKPOINT_EVERY, listing_options, named_files
from ..options.keywords import TrainOptions
from ..reports.report import Page
from ..runtime.errors import counted
from ..runtime.progress import Progress
from .queries.lists import Words
from .questions.compare.compare import compare
from .questions.concordance import concordance
from .questions.regress.regress import regress
from .questions.senses.senses import senses
from .questions.trace.trace import trace
from .questions.uses import uses
from .report import report
from .results.passages import Uses
from .saving import build_study, fingerprint_sources, save_study
from .study.choices import EmbedderFunction, File, VectorArguments
from .study.holder import StudyHolder
from .study.opening import StudyRequest, open_study
from .study.summary import describe_study


class Study(StudyHolder):
    """A corpus with its columns, its model, and where each word occurs. It never changes.

    `corpus` is either the file of a saved study, or texts. A saved study opens at once, since its
    parts are read from the disk only when they are needed. Texts are read with the `options` of
    `train`, and their model is trained at the first question, unless you give a `model`.

    The methods `trace`, `compare`, `regress`, `senses`, `concordance` and `report` work like the
    functions of those names. Any function that takes a corpus also takes a `Study`.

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
        request = StudyRequest(
            options,
            Progress(progress),
            Extras(every_column=True, text=True),
            VectorArguments(model),
            known_sources=fingerprint_sources(corpus, named_files(options)),
            warn_if_stale=False,  # each question warns for itself if the texts have changed
        )
        super().__init__(open_study([corpus], request))

    def __repr__(self) -> str:
        tokens = counted(len(self._corpus.ids), "token")
        documents = counted(self._corpus.n_documents, "document")
        return f"<robustgram.Study: {tokens}, {documents}>"

    # Each of these functions takes a corpus as its first argument, which is then this study.
    trace = trace
    compare = compare
    regress = regress
    concordance = concordance
    senses = senses

    def report(self, path: File, *, by: str, **arguments: Any) -> Page:
        """Write the page of `robustgram.report` for this study."""
        model = arguments.pop("model", None)
        return report(model, path, corpus=self, by=by, **arguments)

    @property
    def model(self) -> Model:
        """The study's word vectors. They are trained now if no question has needed them yet."""
        return self._data.get_model()

    def uses(
        self,
        words: Words,
        *,
        embedder: EmbedderFunction | None = None,
        transform: File | None = None,
        labels: File | None = None,
        **options: Unpack[TrainOptions],
    ) -> Uses:
        """A table with a row for each use of some words: its passage, its columns and its vector.

        `where` picks documents. `labels` is a file in which you have named the senses of a word, so
        that you can ask for one sense, as in "energy:vigour".

        Two arguments change how a use becomes a vector. `transform` is the file of a matrix from
        the R package conText. `embedder` is a function of your own. It takes a list of passages and
        a list of the word's (start, stop) in each, and returns a row of numbers for each passage.
        """
        return uses(self, words, embedder=embedder, transform=transform, labels=labels, **options)

    def info(self) -> dict[str, Any]:
        """What the study holds, as plain data. It warns if its texts have changed since."""
        return describe_study(self._data)

    def save(self, path: File, *, tokens_only: bool = False) -> None:
        """Write the study as one file. `tokens_only` is as for `study`."""
        destination.check(Path(path), output_kinds.STUDY, self._data.sources().roots)
        save_study(self._data, Path(path), tokens_only)


@listing_options()
def study(
    corpus: Source,
    path: File,
    *,
    model: Model | File | None = None,
    tokens_only: bool = False,
    resume: bool = True,
    checkpoint_every: float = CHECKPOINT_EVERY,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Study:
    """Read a corpus, train on it unless there is a `model`, and save all that questions need.

    With `tokens_only`, capitals and punctuation are not kept, which makes the file smaller. That
    does not hide the text, since every word is still there in order.

    A long build saves its progress every `checkpoint_every` seconds. If it is stopped, the same
    call goes on from what was saved, unless `resume` is false.

    >>> import pathlib, robustgram, tempfile
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> path = pathlib.Path(tempfile.mkdtemp(), "fables.study")
    >>> robustgram.study(texts, path, model=robustgram.train(texts, dim=8))
    <robustgram.Study: 1,000 tokens, 200 documents>
    >>> robustgram.Study(path).concordance("king")[0].right
    ' ruled his land'
    """
    display = Progress(progress)
    build_study(corpus, Path(path), model, tokens_only, options, display, resume, checkpoint_every)
    return Study(path, progress=progress)
