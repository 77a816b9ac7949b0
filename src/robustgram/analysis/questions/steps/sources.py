"""Find the column that names the sources of the documents, such as their speakers or authors.

A column is taken if the texts that share one of its values are more alike than others. So that no
genre or party is mistaken for a source, the column must also have a usual name for one, or else
have many values which go with the groups. A text is a document, or all the speeches of a play.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ....runtime.arrays import Bools, Longs
from ....text.cells import Cells
from ....text.tables import is_date_column, plain
from ...design.confounding import share_explained
from ...design.design import LEFT_OUT, Design
from ...design.factors import Levels, values_of
from ...frame.dependence import number_texts
from ...frame.likeness import Profiles
from ...numeric.codes import compact_codes, varies_within
from ...study.data import StudyData

# The usual names of a column of sources, such as "author", "speaker_id" or "meta.user.name".
_SOURCE_COLUMN = re.compile(
    r"(?:.*[._ ])?"
    r"(?:author|writer|speaker|who|creator|sender|from|poster|user|screen|person|member|customer"
    r"|participant|respondent|interviewee|informant|autor|autore|autora|auteur|auteure|verfasser"
    r"|sprecher|redner|spreker|locuteur|orateur|oratore|orador|hablante|författare|автор)"
    r"s?(?:[._ ]?(?:id|name))?"
)
# A column of any other name needs so many values, and must explain this share of the groups.
_FEWEST_VALUES = 10
_LEAST_EXPLAINED = 0.5


class SourceColumns(NamedTuple):
    chosen: Levels | None
    # Columns whose texts are alike and which go with the groups, but which have too few values to
    # be taken for sources unasked.
    doubtful_names: Sequence[str] = ()
    # A column of sources that is not taken, since most of the groups are each a single source.
    name_like_groups: str | None = None


class _Candidate(NamedTuple):
    name: str
    codes: Longs  # (n_documents,)
    n_values: int
    explained: float  # the share of the tested factors that the column explains
    excess_likeness: float

    @property
    def harm(self) -> float:
        """A measure of how much too sure a test would be if it ignored this column."""
        return self.explained * self.excess_likeness


def find_sources(study: StudyData, design: Design, used_names: Collection[str]) -> SourceColumns:
    """Look for sources among the columns, apart from the `used_names` that the question has."""
    origins = study.corpus.origins
    used = set(map(plain, used_names))
    columns = {
        name: cells
        for name, cells in (origins.columns if origins else {}).items()
        if plain(name) not in used and not is_date_column(name) and _has_shared_values(cells)
    }
    if not columns:
        return SourceColumns(None)

    groups = np.where(study.copies.documents, LEFT_OUT, design.groups)
    texts = number_texts(study.corpus, design.covariate_patterns, groups)
    if texts.max() < 1:
        return SourceColumns(None)
    profiles = Profiles(study.corpus, design, texts)
    candidates = []
    name_like_groups = None
    for name, cells in columns.items():
        codes = _source_codes(cells, texts)
        if _splits_texts(codes, texts):
            continue
        if _is_like_groups(codes, profiles, design):
            if _SOURCE_COLUMN.fullmatch(plain(name)):
                name_like_groups = name
            continue
        candidate = _candidate(name, codes, profiles, design)
        if candidate:
            candidates.append(candidate)

    named = [column for column in candidates if _SOURCE_COLUMN.fullmatch(plain(column.name))]
    nested = [column for column in candidates if column.explained >= _LEAST_EXPLAINED]
    eligible = named or [column for column in nested if column.n_values >= _FEWEST_VALUES]
    if not eligible:
        return SourceColumns(None, [column.name for column in nested], name_like_groups)
    best = max(eligible, key=lambda column: (column.harm, column.excess_likeness, column.name))

    # With no source, the documents of one day are joined if they run on from one another. If they
    # are more alike than those of a source, as the speeches of a debate may be, that is safer.
    if origins and origins.days is not None:
        _, day_codes = np.unique(origins.days, return_inverse=True)
        is_dated = np.isfinite(origins.days)
        days = _candidate("", _apart_where(~is_dated, day_codes, texts), profiles, design)
        if days and days.harm > best.harm and days.excess_likeness > best.excess_likeness:
            return SourceColumns(None)
    _, first_documents = np.unique(best.codes, return_index=True)
    cells = columns[best.name]
    labels = [cells[document].strip() or "unknown" for document in first_documents.tolist()]
    return SourceColumns(Levels(best.name, labels, best.codes))


def _has_shared_values(cells: Cells) -> bool:
    return 1 < len(cells.distinct) < int(np.count_nonzero(cells.codes >= 0))


def _source_codes(cells: Cells, texts: Longs) -> Longs:
    """A code (n_documents,) for each document's value. Names are matched whatever their case."""
    code_of_name: dict[str, int] = {"": 0}
    code_of_cell = [
        code_of_name.setdefault(plain(cell), len(code_of_name)) for cell in cells.distinct
    ]
    codes = np.array([*code_of_cell, 0])[cells.codes]  # a missing cell, −1, picks the last entry
    return _apart_where(codes == 0, codes, texts)


def _apart_where(is_unknown: Bools, codes: Longs, texts: Longs) -> Longs:
    """The `codes`, with a new one for each text whose value is unknown. So no text is lost."""
    new_codes = codes.max() + 1 + (texts - LEFT_OUT)
    return compact_codes(np.where(is_unknown, new_codes, codes))


def _splits_texts(codes: Longs, texts: Longs) -> bool:
    """Whether most of a column lies within texts, as the characters of plays do."""
    is_kept = texts != LEFT_OUT
    return bool(varies_within(texts[is_kept], codes[is_kept]).mean() > 0.5)


def _is_like_groups(codes: Longs, profiles: Profiles, design: Design) -> bool:
    """Whether most texts are in a tested group that has only one of the `codes` (n_documents,)."""
    texts = profiles.documents
    return any(
        varies_within(factor.codes[texts], codes[texts]).mean() < 0.5
        for term in design.terms
        for factor in term
        if isinstance(factor, Levels)
    )


def _candidate(name: str, codes: Longs, profiles: Profiles, design: Design) -> _Candidate | None:
    """The facts about a column, or None if its texts are no more alike than by chance."""
    sampled_codes = compact_codes(codes[profiles.documents])
    likeness = profiles.likeness(sampled_codes)
    if not likeness.is_beyond_chance:
        return None
    shares = [
        share_explained(values_of(factor, profiles.documents), sampled_codes)
        for term in design.terms
        for factor in term
    ]
    n_values = int(sampled_codes.max()) + 1
    return _Candidate(name, codes, n_values, max(shares, default=0), likeness.excess)
