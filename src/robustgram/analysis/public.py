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
from .questions.counts.collocates import collocates
from .questions.counts.frequency import frequency
from .questions.counts.keywords import keywords
from .questions.regress.regress import regress
from .questions.score.score import score
from .questions.search.search import search
from .questions.senses.senses import senses
from .questions.trace.trace import trace
from .questions.uses import uses
from .questions.variants import variants
from .report import report
from .results.passages import Uses
from .saving import build_study, fingerprint_sources, save_study
from .study.choices import EmbedderFunction, File, VectorArguments
from .study.holder import StudyHolder
from .study.opening import StudyRequest, open_study
from .study.summary import describe_study


class Study(StudyHolder):
    """A corpus and its model, kept ready so that questions need not read and train again.

    `corpus` is either the file of a saved study, or texts. A saved study opens at once, since its
    parts are read from the disk only when they are needed. Texts are read with the `options` of
    `train`, and a model is trained on them at the first question, unless you give a `model`. A
    study does not change if its texts are edited later.

    The methods `frequency`, `keywords`, `collocates`, `trace`, `compare`, `regress`, `senses`,
    `score`, `search`, `concordance`, `variants` and `report` work like the functions of those
    names. Any function that takes a corpus also takes a `Study`.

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
    frequency = frequency
    keywords = keywords
    collocates = collocates
    trace = trace
    compare = compare
    regress = regress
    concordance = concordance
    senses = senses
    score = score
    search = search
    variants = variants

    def report(self, path: File, *, by: str, **arguments: Any) -> Page:
        """Write a web page about this study to `path`, as `robustgram.report` does."""
        model = arguments.pop("model", None)
        return report(model, path, corpus=self, by=by, **arguments)

    @property
    def model(self) -> Model:
        """The study's model, which is trained now if no question has needed it yet."""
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
        """List every use of some words, with its passage, its document's columns and its vector.

        `where` picks documents. `labels` is the table in which you named the sense clusters of a
        word, so that you can ask for one cluster, as in "energy:vigour".

        Two arguments change how a use becomes a vector. `transform` is the file of a matrix from
        the R package conText. `embedder` is a function of your own. It takes a list of passages and
        a list of the word's (start, stop) in each, and returns a row of numbers for each passage.
        """
        return uses(self, words, embedder=embedder, transform=transform, labels=labels, **options)

    def info(self) -> dict[str, Any]:
        """Describe the study as plain data, with a warning if its texts have since changed."""
        return describe_study(self._data)

    def save(self, path: File, *, tokens_only: bool = False) -> None:
        """Write the study as one file. `tokens_only` leaves out capitals and punctuation."""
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
    """Read a corpus, train a model on it, and save both in one file at `path`.

    The result is the saved `Study`, which answers questions without reading or training again. If
    you give a `model`, nothing is trained, and that model is saved in the study.

    With `tokens_only`, capitals and punctuation are not kept, which makes the file smaller. That
    does not hide the text, since every word is still there in order.

    A long build saves its progress every `checkpoint_every` seconds. If the build is stopped, the
    same call continues from what was saved, unless `resume` is false.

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
