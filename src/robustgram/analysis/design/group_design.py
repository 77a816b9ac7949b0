"""The design of the questions about groups: `compare`, `trace`, `senses` and `stability`.

The "baseline" is how the language as a whole differs between the groups. It is fitted on the terms
of the design, and is subtracted so that what remains is particular to a word.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...options import Options
from ...runtime.arrays import Longs
from ...runtime.errors import RobustgramError, counted
from ...text.columns import Column
from .columns import (
    complete_cases,
    determines_groups,
    factor_of,
    levels_of,
    numbers_of,
    require_values,
)
from .cutting import groups_of_column
from .design import LEFT_OUT, Design
from .factors import Factor, Levels
from .groups import Groups
from .roles import ColumnRoles


@dataclass(frozen=True)
class GroupDesign:
    """The groups of a question, with the columns that it holds fixed or counts as one source."""

    groups: Groups
    controls: Sequence[Factor] = ()
    clusters: Levels | None = None

    def for_comparing(self) -> Design:
        """The design with its controls. The baseline through ordered groups is a smooth curve."""
        codes = self.groups.codes
        if not self.groups.are_ordered:
            return self._design([self._group_factor(), *self.controls])
        ranks = np.where(codes == LEFT_OUT, np.nan, codes)
        rank_factor = numbers_of(
            name="", values=ranks[:, None], positions=ranks, show=int, variables=()
        )
        return self._design([rank_factor, *self.controls])

    def for_describing(self) -> Design:
        """The design without controls. The baseline of each group is that group's own mean."""
        return self._design([self._group_factor()])

    def in_display_order(self) -> "GroupDesign":
        return replace(self, groups=self.groups.in_display_order())

    def _group_factor(self) -> Levels:
        return Levels(name="", labels=self.groups.ends, codes=self.groups.codes)

    def _design(self, factors: Sequence[Factor]) -> Design:
        is_timeline = self.groups.are_ordered and len(self.groups) > 2
        terms = [(factor,) for factor in factors]
        return Design(terms, self.clusters, self.groups.codes, is_timeline)


def make_group_design(
    columns: Mapping[str, Column], roles: ColumnRoles, options: Options, n_documents: int
) -> GroupDesign:
    """The groups of the column `roles.by`, or if there is none, one group of all documents.

    A document that lacks a value in one of the `columns` is left out.
    """
    require_values(columns, roles.needed_columns)
    if not roles.by:
        clusters = levels_of(columns[roles.cluster]) if roles.cluster else None
        codes = np.where(complete_cases([clusters], n_documents), 0, LEFT_OUT)
        return GroupDesign(Groups.named(["all"], codes), controls=(), clusters=clusters)

    column = columns[roles.by]
    groups = groups_of_column(column, roles.step, options)
    controls = [factor_of(columns[name]) for name in roles.controls]
    clusters = levels_of(columns[roles.cluster]) if roles.cluster else None
    # This factor serves only to warn of the documents that are in no group, so it needs no labels.
    group_factor = Levels(roles.by, labels=[], codes=groups.codes)
    is_complete = complete_cases([group_factor, *controls, clusters], n_documents)
    codes = np.where(is_complete, groups.codes, LEFT_OUT)

    filled_groups = _filled_groups(codes)
    if len(filled_groups) < 2:
        raise _nothing_to_compare(groups, filled_groups, roles)
    for control in controls:
        if determines_groups(control, codes):
            raise RobustgramError(
                f"--control {control.name} is the same as the groups of {roles.by!r}, or "
                "decides them, so the two cannot be told apart. Leave it out."
            )
    document_values = column.spans[column.codes, 0]  # the least that each document's cell may be
    groups = replace(groups, codes=codes, column_name=roles.by, document_values=document_values)
    return GroupDesign(groups.select(filled_groups), controls, clusters)


def _filled_groups(codes: Longs) -> Longs:
    """The groups that have a document."""
    return np.flatnonzero(np.bincount(codes[codes != LEFT_OUT]))


def _nothing_to_compare(
    groups: Groups, filled_groups: Longs, roles: ColumnRoles
) -> RobustgramError:
    """The error for a column that has under two groups, once incomplete documents are left out."""
    if len(_filled_groups(groups.codes)) > 1:
        other_columns = [
            f"{flag} {name}" for name, flag in roles.needed_columns.items() if name != roles.by
        ]
        return RobustgramError(
            f"There is nothing to compare: under two groups of {roles.by!r} have documents "
            f"with a value for {' and '.join(other_columns)}. Fill in the empty cells, or leave "
            "that out."
        )
    has = counted(len(filled_groups), "group")
    if len(filled_groups):
        has += f", {groups.names[filled_groups[0]]!r}"
    advice = "Choose another column for --by"
    if roles.step and len(filled_groups):
        advice += ", or a smaller --step"
    elif roles.step:  # every date is a range, such as 1850-1869, that fits in no one span
        advice += ", or a larger --step"
    return RobustgramError(f"There is nothing to compare: {roles.by!r} has {has}. {advice}.")
