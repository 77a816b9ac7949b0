"""All that the server holds, and the way from a request to the scope that it is about."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from ..analysis.design.roles import ColumnRoles
from ..analysis.queries.lists import split_list
from ..analysis.senses.finder import QueryFinder
from ..analysis.senses.labels import Labels
from ..analysis.study.cache import Recent
from ..analysis.study.data import StudyData
from ..analysis.views.answer import Answer
from ..analysis.views.commands import CommandWriter
from ..analysis.views.inquiry import Inquiry
from ..analysis.views.scope import Scope
from ..analysis.views.traces import prepare_traces
from ..analysis.views.verdicts import Ranking
from ..reports.page_data import Content
from ..runtime.errors import RobustgramError
from ..runtime.progress import Progress
from .asked import Asked, lines_of
from .jobs import Job, SharedWork
from .parts import Part
from .refusals import FieldError
from .sense_book import SenseBook
from .texts import Texts

_N_OPEN_QUESTIONS = 4
# The fields that an error about the groups may name by their flags. Nearly all such errors name
# --by, so an error belongs to that field only if it names no other.
_GROUPING_FIELDS = ("step", "cluster", "control")


@dataclass(frozen=True, eq=False)
class OpenQuestion:
    """What is worked out once for a way of grouping the documents."""

    part: Part
    scope: Scope
    ranking: SharedWork[Ranking]
    reference_words: SharedWork[None]  # those that traces need, which the study then keeps


class Workbench:
    def __init__(self, texts: Texts) -> None:
        self.texts = texts
        self.notebook = texts.notebook
        self.senses = SenseBook(texts.folder, texts.notebook)
        self._questions: Recent[OpenQuestion] = Recent(_N_OPEN_QUESTIONS)
        self._lock = threading.Lock()

    def open_question(self, asked: Asked) -> OpenQuestion:
        """An error says which field of the form it concerns."""
        with _refusing("step"):
            roles = _roles_of(asked)
        where = lines_of(asked.where)
        with _refusing("where"):
            part = self.texts.parts.get(where)
        with self._lock, _refusing("by", _GROUPING_FIELDS):
            key = (id(part), roles)  # the question keeps its part alive, so the id stays its own
            return self._questions.get(key, lambda: _open_question(part, roles))

    def scope(self, job: Job, asked: Asked, needs_model: bool = True) -> Scope:
        """The scope of a request, which reports to its job and knows the latest senses."""
        question = self.open_question(asked)
        inquiry = Inquiry(
            question.scope.inquiry.roles,
            against=tuple(split_list(asked.against)),
            towards=tuple(split_list(asked.towards)),
            away_from=tuple(split_list(asked.away_from)),
        )
        study = replace(question.part.study, progress=job)
        seeds = [*split_list(asked.concept), *split_list(asked.opposite)]
        for text in [
            asked.word,
            asked.near,
            *inquiry.against,
            *inquiry.towards,
            *inquiry.away_from,
            *seeds,
        ]:
            self._pin_if_sense(job, question, str(text))
        if needs_model:
            question.part.kept.wait_until_prepared(job)
        finder = QueryFinder(self.readable_labels())
        return replace(question.scope, study=study, inquiry=inquiry, finder=finder)

    def readable_labels(self) -> Labels | None:
        """A file that cannot be read must not stop other questions. `status` tells of it."""
        with suppress(RobustgramError):
            return self.senses.labels()
        return None

    def pin(self, job: Job, question: OpenQuestion, word: str) -> None:
        """Save a word's clusters for all the documents, and not only for those of the question."""
        for part in (question.part, self.texts.parts.get(())):
            self.senses.pin(prepared_study(job, part), word)

    def _pin_if_sense(self, job: Job, question: OpenQuestion, text: str) -> None:
        """A command can ask for a cluster, such as energy:3, only once the labels have it."""
        word, _, name = text.rpartition(":")
        study = question.part.study
        if not word or study.corpus.vocabulary.find_text(text) is not None:
            return
        with suppress(RobustgramError):  # the request will meet the error again, and explain it
            if name.strip().isdecimal() or self.senses.is_pinned(study, word):
                self.pin(job, question, word)

    def for_page(self, asked: Asked, answer: Answer) -> Content:
        """An answer with its commands written out, for the file that holds the question's study."""
        part = self.open_question(asked).part
        writer = CommandWriter([part.kept.path], {"where": lines_of(asked.where)})
        return answer.content | {"commands": list(map(writer.line, answer.commands))}


def prepared_study(job: Job, part: Part) -> StudyData:
    part.kept.wait_until_prepared(job)
    return replace(part.study, progress=job)


def _roles_of(asked: Asked) -> ColumnRoles:
    """Without a column to group by, any step or control that is left in the form is ignored."""
    cluster = asked.cluster or None
    if not asked.by:
        return ColumnRoles.of_arguments(by=None, cluster=cluster)
    step = asked.step.strip() or None
    return ColumnRoles.of_arguments(asked.by, step, lines_of(asked.control), cluster)


def _open_question(part: Part, roles: ColumnRoles) -> OpenQuestion:
    study = replace(part.study, progress=Progress())
    scope = Scope.of(study, Inquiry(roles), QueryFinder(), may_quote=True)
    scope = replace(scope, warnings=[*part.warnings, *scope.warnings])

    def rank(job: Job) -> Ranking:
        return Ranking(replace(scope, study=prepared_study(job, part)))

    def find_reference_words(job: Job) -> None:
        prepare_traces(replace(scope, study=prepared_study(job, part)))

    return OpenQuestion(part, scope, SharedWork(rank), SharedWork(find_reference_words))


@contextmanager
def _refusing(field: str, other_fields: Sequence[str] = ()) -> Iterator[None]:
    """Tie any error to a `field`, unless it names the flag of one of the `other_fields`."""
    try:
        yield
    except RobustgramError as error:
        message = error.args[0]
        named_fields = (other for other in other_fields if f"--{other}" in message)
        raise FieldError(message, next(named_fields, field)) from None
