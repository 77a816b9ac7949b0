"""The top of a word's view, which says what the typed text stands for."""

from ...runtime.arrays import Key
from ...runtime.errors import logging_warnings
from ..queries.query import Query
from .answer import Answer, with_notices
from .scope import Scope

_MOST_FORMS = 40  # words that are listed for a set or a pattern, such as slave*


def find_word(scope: Scope, typed: Key) -> tuple[Query, Answer]:
    """The query for a typed text, and its heading. A list, such as "colour, color", is one set."""
    study = scope.study
    with logging_warnings() as warnings:
        members = scope.finder.find_without_hints(study, [typed])
        as_one = "|".join(str(member.name) for member in members) if len(members) > 1 else typed
        (query,) = scope.finder.find(study, [as_one])

    form_ids = [] if query.is_phrase else query.word_ids[:_MOST_FORMS].tolist()
    content = {
        "word": str(query.name),
        "forms": [str(study.corpus.keys[word_id]) for word_id in form_ids],
        "form_count": 0 if query.is_phrase else len(query.word_ids),
        "is_sense": scope.finder.is_sense(query.name),
    }
    return query, with_notices(scope, Answer(content), warnings)
