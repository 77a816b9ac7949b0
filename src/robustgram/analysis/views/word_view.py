"""All that is shown of one word."""

from dataclasses import dataclass

from ...reports.page_data import Row
from ...runtime.arrays import Key
from ..queries.query import Query
from ..results.comparison import Change
from ..results.trace import Point
from .page_rows import change_row, passage_row, point_row
from .passage_samples import SampledPassage
from .redaction import Redaction


@dataclass(frozen=True)
class Verdict:
    """Whether a word's use differs between the groups."""

    change: Change
    # The word's place, from 1, in the ranking of all words. If it is None, the word was tested
    # alone, and its q is its p.
    rank: int | None

    def page_row(self, redaction: Redaction) -> Row:
        standing = {"alone": True} if self.rank is None else {"rank": self.rank}
        return change_row(self.change, redaction) | standing


@dataclass(frozen=True)
class WordView:
    query: Query
    verdict: Verdict | None  # None if there are no groups, or the word could not be compared
    against: list[Key]  # the names of what its trace is measured against
    points: list[Point]
    passages: list[SampledPassage]

    def trace_rows(self, redaction: Redaction) -> list[Row]:
        return [point_row(point, redaction) for point in self.points]

    def passage_rows(self, redaction: Redaction) -> list[Row]:
        word = {"word": str(self.query.name)}
        return [passage_row(sampled.passage, redaction) | word for sampled in self.passages]
