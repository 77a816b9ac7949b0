"""Answer the page's requests for what its views show. Each function runs as a job.

`Answers` in `reports/page/answers.d.ts` gives the form of each answer.
"""

import numpy as np

from ..analysis.queries.query import Query
from ..analysis.senses.sorting import SortedUses
from ..analysis.views.answer import Answer
from ..analysis.views.concepts import matches_of, score_of
from ..analysis.views.counts import collocates_of, frequency_of, keywords_of
from ..analysis.views.passage_list import NEAR_WINDOW, PassageRequest, list_passages
from ..analysis.views.passage_samples import quote_uses
from ..analysis.views.scope import Scope
from ..analysis.views.scored_passages import list_by_score
from ..analysis.views.senses import senses_of, use_cells
from ..analysis.views.traces import trace_of
from ..analysis.views.verdicts import verdict_of
from ..analysis.views.word_heading import find_word
from ..reports import model_summary, report
from ..reports.page_data import Content, Row
from ..runtime.errors import RobustgramError, UsageError
from .asked import Asked, number_in
from .jobs import CancelledError, Job
from .refusals import FieldError
from .workbench import Workbench

# The question


def groups(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """Check the whole question, and describe its groups."""
    scope = workbench.scope(job, asked, needs_model=False)
    inquiry = scope.inquiry
    for field, words in inquiry.yardstick_arguments().items():
        try:
            scope.finder.find_without_hints(scope.study, words)
        except RobustgramError as error:
            raise FieldError(scope.notices([error.args[0]])[0], field) from None
    if bool(inquiry.towards) != bool(inquiry.away_from):
        raise FieldError(
            "An axis needs words at both its ends. Give words for this end too, or clear both.",
            "away_from" if inquiry.towards else "towards",
        )
    return {"grouping": scope.summary()}


def prepare(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """Do the work that all words share, so that the user's first word need not wait for it."""
    question = workbench.open_question(asked)
    # The reference words are found while the ranking is made. If they were found afterwards, that
    # work would compete with the first words that the user looks up.
    question.reference_words.start()
    try:
        if asked.by:
            question.ranking.result(job)
    except RobustgramError:
        pass  # a view that needs the ranking will say what is wrong
    except CancelledError:
        question.reference_words.cancel()
        raise
    question.reference_words.result(job)
    return {}


def model(workbench: Workbench, job: Job, asked: Asked) -> Content:
    return {"model": model_summary.describe_model(workbench.scope(job, asked).study.get_model())}


# The parts of a word's view


def word(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope = workbench.scope(job, asked, needs_model=False)
    query, heading = find_word(scope, asked.word)
    workbench.notebook.remember("words", str(query.name))
    return heading.content


def _scope_and_query(
    workbench: Workbench, job: Job, asked: Asked, needs_model: bool = True
) -> tuple[Scope, Query]:
    """The page asks for these parts by the name that `word` has given it."""
    scope = workbench.scope(job, asked, needs_model)
    return scope, scope.finder.find_without_hints(scope.study, [asked.word])[0]


def verdict(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope, query = _scope_and_query(workbench, job, asked, needs_model=bool(asked.by))
    ranking = workbench.open_question(asked).ranking
    return workbench.for_page(asked, verdict_of(scope, query, lambda: ranking.result(job)))


def trace(workbench: Workbench, job: Job, asked: Asked) -> Content:
    return workbench.for_page(asked, trace_of(*_scope_and_query(workbench, job, asked)))


def frequency(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope, query = _scope_and_query(workbench, job, asked, needs_model=False)
    return workbench.for_page(asked, frequency_of(scope, query))


def collocates(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope, query = _scope_and_query(workbench, job, asked, needs_model=False)
    return workbench.for_page(asked, collocates_of(scope, query, bool(asked.everything)))


def senses(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope, query = _scope_and_query(workbench, job, asked)
    content = workbench.for_page(asked, senses_of(scope, query))
    if "kinds" in content and scope.finder.names_word(scope.study, query.name):
        sorted_uses = scope.finder.named_senses(scope.study, query)
        content["moved"] = _moved_passages(workbench, scope, sorted_uses)
    return content


def _moved_passages(workbench: Workbench, scope: Scope, sorted_uses: SortedUses) -> list[Row]:
    """The passages that the user has moved, with the latest first."""
    contexts = sorted_uses.contexts
    first_clusters = workbench.notebook.read().moves.get(str(contexts.query.name), {})
    rows = []
    for use_id, first_cluster in reversed(first_clusters.items()):
        for context in np.flatnonzero(contexts.ids == use_id.encode()).tolist():
            (row,) = quote_uses(scope, contexts.query, [int(contexts.offsets[context])])
            rows.append(row | use_cells(sorted_uses, context) | {"first_cluster": first_cluster})
    return rows


# The other views


def passages(workbench: Workbench, job: Job, asked: Asked) -> Content:
    """A word's passages. With one of its `clusters`, only those of that cluster's sense."""
    if asked.clusters:
        workbench.pin(job, workbench.open_question(asked), asked.word)
    scope = workbench.scope(job, asked, needs_model=False)
    text = asked.word
    sorted_uses = None
    if asked.clusters:
        query = scope.finder.find_without_hints(scope.study, [asked.word])[0]
        sorted_uses = scope.finder.named_senses(scope.study, query)
        names = sorted_uses.cluster_names
        cluster = number_in(asked.clusters, default=len(names))
        if cluster >= len(names):
            raise UsageError("This word no longer has that sense. Go back to the word.")
        text = f"{query.name}:{names[cluster]}"
    window = number_in(asked.window, default=NEAR_WINDOW)
    request = PassageRequest(text, asked.near or None, window, asked.chosen_span)
    return workbench.for_page(asked, list_passages(scope, request, asked.paging, sorted_uses))


def ranking(workbench: Workbench, job: Job, asked: Asked) -> Content:
    if not asked.by:
        raise UsageError(
            "A ranking compares groups, and the texts are not grouped. Change the question, and "
            "choose a column under --by."
        )
    scope = workbench.scope(job, asked)
    table = workbench.open_question(asked).ranking.result(job).table(scope)
    return workbench.for_page(asked, Answer({"comparison": [table]}, [scope.command("compare")]))


def keywords(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope = workbench.scope(job, asked, needs_model=False)
    return workbench.for_page(asked, keywords_of(scope))


def score(workbench: Workbench, job: Job, asked: Asked) -> Content:
    answer = score_of(workbench.scope(job, asked), asked.seeds, bool(asked.everything))
    if "refusal" not in answer.content:
        workbench.notebook.remember("concepts", asked.seeds.as_text())
    return workbench.for_page(asked, answer)


def scored(workbench: Workbench, job: Job, asked: Asked) -> Content:
    scope = workbench.scope(job, asked)
    answer = list_by_score(scope, asked.seeds, asked.chosen_span, bool(asked.lowest), asked.paging)
    return workbench.for_page(asked, answer)


def search(workbench: Workbench, job: Job, asked: Asked) -> Content:
    answer = matches_of(workbench.scope(job, asked), asked.search)
    if "refusal" not in answer.content:
        sort = "searches_in_other_words" if asked.other_words else "searches"
        workbench.notebook.remember(sort, asked.search.text)
    return workbench.for_page(asked, answer)


def word_map(workbench: Workbench, job: Job, asked: Asked) -> Content:
    trained_model = workbench.scope(job, asked).study.get_model()
    n_words = report.MOST_MAPPED
    content = model_summary.describe_words(trained_model, n_words, n_words, progress=job)
    return content | {"vectors": model_summary.encode_vectors(trained_model, n_words)}
