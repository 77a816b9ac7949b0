"""What the page asks the server, once it has been checked."""

import base64
import binascii
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

from ..analysis.queries.lists import split_list
from ..analysis.views.concepts import Search, Seeds
from ..analysis.views.paging import Paging
from ..analysis.views.spans import Span
from ..runtime.errors import UsageError

# The fields that the form of the question has.
QUESTION_FIELDS = ("where", "by", "step", "cluster", "control", "against", "towards", "away_from")

_LONGEST_TEXT = 20_000  # characters
_MOST_DIGITS = 9


@dataclass(frozen=True)
class Asked:
    """The parameters of any request, all as text. Each request reads only those that it needs.

    Most are the command line's flags of the same name. But a word here is never taken for the name
    of a file, so the page cannot make the server read one. "yes" stands for true.
    """

    # The question. `where` and `control` have an item on each line.
    where: str = ""
    by: str = ""
    step: str = ""
    cluster: str = ""
    control: str = ""
    against: str = ""
    towards: str = ""
    away_from: str = ""

    # What a view is about
    word: str = ""
    concept: str = ""
    opposite: str = ""
    text: str = ""  # to search for, by its meaning or in a list of documents
    other_words: str = ""

    # Which part of a list is wanted
    clusters: str = ""  # the numbers of some sense clusters, from 0, with one on each line
    near: str = ""
    window: str = ""
    span: str = ""  # the label of one group, or of a run of periods
    outside: str = ""
    lowest: str = ""
    problem: str = ""
    number: str = ""  # of a document or a skipped file
    page: str = ""
    everything: str = ""

    # An edit says what it changes, what the page took its value to be, and the new value.
    name: str = ""
    old: str = ""
    new: str = ""
    layout: str = ""
    use: str = ""
    content: str = ""  # of a file that the user has picked, in Base64

    # What a page for a colleague is to have, with an item on each line
    words: str = ""
    concepts: str = ""
    searches: str = ""
    searches_in_other_words: str = ""
    passages: str = ""

    @classmethod
    def from_json(cls, value: object) -> Self:
        if not isinstance(value, Mapping):
            raise UsageError(
                "A question must be sent as a JSON object. Reload the page, and ask again."
            )
        names = [attribute.name for attribute in fields(cls)]
        for name, given in value.items():
            if name not in names or not isinstance(given, str):
                raise UsageError(
                    f"Cannot use {name[:40]!r} in a question, because the field is unknown or its "
                    f"value is no text. The fields are {', '.join(names)}."
                )
            if len(given) > _LONGEST_TEXT and name != "content":
                raise UsageError(
                    f"What you typed has {len(given):,} characters, and a field can have at most "
                    f"{_LONGEST_TEXT:,}. Make it shorter."
                )
        return cls(**value)

    @property
    def question(self) -> dict[str, str]:
        """The fields of the form that are filled in."""
        return {name: getattr(self, name) for name in QUESTION_FIELDS if getattr(self, name)}

    @property
    def paging(self) -> Paging:
        return Paging(number_in(self.page, default=1), bool(self.everything))

    @property
    def chosen_span(self) -> Span:
        return Span(self.span, bool(self.outside))

    @property
    def seeds(self) -> Seeds:
        seeds = Seeds(split_list(self.concept), split_list(self.opposite))
        if not seeds.towards:
            raise UsageError("Type some words that stand for the concept, such as war, army.")
        return seeds

    @property
    def search(self) -> Search:
        return Search(" ".join(self.text.split()), bool(self.other_words))

    @property
    def file_content(self) -> bytes:
        try:
            return base64.b64decode(self.content, validate=True)
        except (binascii.Error, ValueError):
            raise UsageError("The file did not arrive whole. Choose it again.") from None


def lines_of(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def number_in(text: str, default: int) -> int:
    """A whole number from 0. A very long one is cut, and still lies past the end of any list."""
    return int(text[:_MOST_DIGITS]) if text.isdecimal() else default
