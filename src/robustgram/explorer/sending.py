"""Write the page for a colleague, from the same question and functions as the screen."""

from dataclasses import replace

from ..analysis.design.roles import NONE
from ..analysis.results.result import Question
from ..analysis.views.answer import Answer
from ..analysis.views.concepts import Search, Seeds
from ..analysis.views.scope import Scope
from ..analysis.views.survey import SurveyRequest, survey
from ..reports import report
from ..reports.page_data import Content, Preface
from ..runtime.arrays import Key
from ..runtime.errors import RobustgramError, list_some
from .asked import Asked, lines_of
from .jobs import Job
from .workbench import Workbench

_PAGE_FILE = "page.html"


def page(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """The page as text for the browser to save. It opens at the first of the `words`."""
    scope = workbench.scope(job, asked)
    question = workbench.open_question(asked)
    words, absent_words = _words_in_scope(scope, lines_of(asked.words))
    may_quote = bool(asked.passages)
    searches = [Search(text) for text in lines_of(asked.searches)]
    searches += [Search(text, True) for text in lines_of(asked.searches_in_other_words)]
    request = SurveyRequest(
        scope.inquiry,
        may_quote,
        words,
        concepts=[Seeds.of_text(text) for text in lines_of(asked.concepts)],
        searches=searches if may_quote else [],
    )
    ranking = question.ranking.result(job) if asked.by else None
    findings = survey(scope.study, request, scope.finder, ranking, question.part.warnings)

    notes = workbench.notebook.read()
    opening_word = words[0] if words else None
    preface = Preface(
        notes.title or None, notes.description or None, notes.source or None, opening_word
    )
    text = report.render_page(scope.study.get_model(), preface, findings, job)
    notices = []
    if absent_words:
        notices.append(
            "The page does not have these words, since the documents of this question lack them: "
            f"{list_some(absent_words, 20)}."
        )
    content = {"name": _PAGE_FILE, "text": text, "notices": notices}
    return workbench.for_page(asked, Answer(content, [_command(scope, request, preface)]))


def _words_in_scope(scope: Scope, texts: list[str]) -> tuple[list[Key], list[str]]:
    """The names of the texts that have uses here, and the other texts."""
    names: list[Key] = []
    absent = []
    for text in texts:
        try:
            names += [query.name for query in scope.finder.find_without_hints(scope.study, [text])]
        except RobustgramError:
            absent.append(text)
    return list(dict.fromkeys(names)), absent


def _command(scope: Scope, request: SurveyRequest, preface: Preface) -> Question:
    labels = scope.finder.labels
    command = scope.command(
        "report",
        queries=(),
        words=list(request.words),
        opening_word=preface.opening_word,
        **scope.inquiry.yardstick_arguments(),
        score=tuple(seeds.as_text() for seeds in request.concepts),
        search=tuple(search.text for search in request.searches if not search.other_words),
        search_other_words=tuple(search.text for search in request.searches if search.other_words),
        passages=request.may_quote,
        title=preface.title,
        description=preface.description,
        source=preface.source,
        labels=labels.file_name if labels else None,
    )
    by = scope.inquiry.roles.by or NONE
    return replace(command, arguments={**command.arguments, "by": by, "output": _PAGE_FILE})
