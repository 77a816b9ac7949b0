"""The base of every result, and the decorator that fills in its question and its warnings."""

import functools
import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from ...runtime.errors import logging_warnings
from ...runtime.tables import Rows

_Row = TypeVar("_Row")
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer", bound="Result[Any]")

_CORPUS_ARGUMENTS = ("corpus", "a", "b")


@dataclass(frozen=True)
class Question:
    """What was asked."""

    command: str  # the name of the function, which is that of the command too
    # The arguments that were given, as plain data. An object, such as a model, is only described.
    arguments: Mapping[str, Any]


class Result(Rows[_Row]):
    """A list of rows, which also has the `question` that produced them and its `warnings`.

    Its `notes` say what counted as one source, and what was held fixed.
    """

    question: Question | None  # the function that was called, and its arguments
    warnings: list[str]  # every warning that was given while the result was worked out
    notes: list[str]  # sentences that say what counted as one source, and what was held fixed
    true_spans: dict[str, str]  # the dates that a period's texts cover: "1790–1799" for "1780–1799"

    def __init__(self, rows: Iterable[_Row] = ()) -> None:
        super().__init__(rows)
        self.question = None
        self.warnings = []
        self.notes = []
        self.true_spans = {}

    def show_span(self, span: str) -> str:
        """A period for people, without the years before the first text or after the last."""
        return self.true_spans.get(span, span)

    def _rows_to_draw(self, *span_columns: str) -> list[dict[str, Any]]:
        """The rows, with the periods in these columns as `show_span` gives them."""
        rows = self.to_dicts()
        for row in rows:
            for column in span_columns:
                row[column] = self.show_span(row[column])
        return rows


def answers_question(function: Callable[_Arguments, _Answer]) -> Callable[_Arguments, _Answer]:
    """Let the result of a public function carry its arguments, and every warning that it gave."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def answer(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Answer:
        with logging_warnings() as warnings:
            result = function(*args, **kwargs)
        positional = signature.bind_partial(*args).arguments
        result.question = Question(function.__name__, _describe_arguments(positional | kwargs))
        result.warnings = list(warnings)
        return result

    return answer


def _describe_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    described: dict[str, object] = {}
    for name, value in arguments.items():
        if value is None or name == "progress":
            continue
        if name in _CORPUS_ARGUMENTS and not _is_paths(value):
            # The corpus may be a list of the texts themselves, which a result must not hold.
            described[name] = f"<{type(value).__name__}>"
        else:
            described[name] = _as_plain_data(value)
    return described


def _is_paths(corpus: object) -> bool:
    if isinstance(corpus, list | tuple):
        return all(isinstance(item, os.PathLike) for item in corpus)
    return isinstance(corpus, str | os.PathLike)


def _as_plain_data(value: object) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple):
        return [_as_plain_data(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): _as_plain_data(item) for key, item in value.items()}
    return f"<{type(value).__name__}>"


def without_columns(rows: list[dict[str, Any]], columns: Collection[str]) -> list[dict[str, Any]]:
    """The same rows, from which these columns have been removed in place."""
    for row in rows:
        for column in columns:
            del row[column]
    return rows
