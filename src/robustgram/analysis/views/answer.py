"""One part of a view, which the server sends and a written page holds in the same form."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Concatenate, ParamSpec

from ...reports.page_data import Content
from ...runtime.errors import RobustgramError, logging_warnings
from ..results.result import Question
from .scope import Scope

_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True)
class Answer:
    content: Content
    commands: Sequence[Question] = ()  # which give the same figures in a terminal


def part_of_view(
    make: Callable[Concatenate[Scope, _Arguments], Answer],
) -> Callable[Concatenate[Scope, _Arguments], Answer]:
    """Give an answer its `notices`, which are the warnings that concern it alone.

    If the part cannot be made, the answer has only the reason, as its `refusal`. The other parts of
    the view can then still be shown.
    """

    @functools.wraps(make)
    def answer(scope: Scope, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Answer:
        try:
            with logging_warnings() as warnings:
                made = make(scope, *args, **kwargs)
        except RobustgramError as error:
            (refusal,) = scope.notices([error.args[0]])
            return Answer({"refusal": refusal})
        return with_notices(scope, made, warnings)

    return answer


def with_notices(scope: Scope, answer: Answer, warnings: Sequence[str]) -> Answer:
    own_warnings = [warning for warning in warnings if warning not in scope.warnings]
    return replace(answer, content=answer.content | {"notices": scope.notices(own_warnings)})
