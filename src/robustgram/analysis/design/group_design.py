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
from ..numeric.codes import varies_within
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
    clusters_were_chosen: bool = False  # and not named by the user
    notes: Sequence[str] = ()  # sentences that say what counts as a source, and what is held fixed

    def for_comparing(self) -> Design:
        """The design that tests the groups. The baseline through ordered ones is a smooth curve."""
        codes = self.groups.codes
        if not self.groups.are_ordered:
            return self._design(tested=[self._group_factor()], fitted=self.controls)
        ranks = np.where(codes == LEFT_OUT, np.nan, codes)
        rank_factor = numbers_of(
            name="", values=ranks[:, None], positions=ranks, show=int, variables=()
        )
        return self._design(tested=[rank_factor], fitted=self.controls)

    def for_describing(self) -> Design:
        """The design that tests nothing, in which each group has a baseline of its own."""
        design = self._design(tested=[], fitted=[self._group_factor(), *self.controls])
        return replace(design, clusters=None) if self.has_one_source_in_most_groups() else design

    def has_one_source_in_most_groups(self) -> bool:
        """Whether clusters that nobody asked for leave most groups with no measure of their noise.

        That is so if each year has one president. A group's figure can then only speak of the
        documents themselves.
        """
        if not (self.clusters and self.clusters_were_chosen):
            return False
        is_kept = self.groups.codes != LEFT_OUT
        groups = self.groups.codes[is_kept]
        has_several = varies_within(groups, self.clusters.codes[is_kept])
        return 2 * len(np.unique(groups[has_several])) < len(self.groups)

    def notes_for_describing(self) -> list[str]:
        """The notes for a result that gives each group a figure."""
        if not (self.clusters and self.has_one_source_in_most_groups()):
            return list(self.notes)
        _note_on_sources, *other_notes = self.notes
        return [
            f"Most groups have only one {self.clusters.name!r}. So a group's confidence interval "
            "holds only for that source's documents, and does not show what other sources would "
            "have written. To allow for that, make the groups larger, with a longer --step or "
            "wider ranges in --where.",
            *other_notes,
        ]

    def in_display_order(self) -> "GroupDesign":
        return replace(self, groups=self.groups.in_display_order())

    def _group_factor(self) -> Levels:
        return Levels(name="", labels=self.groups.ends, codes=self.groups.codes)

    def _design(self, tested: Sequence[Factor], fitted: Sequence[Factor]) -> Design:
        is_timeline = self.groups.are_ordered and len(self.groups) > 2
        terms = [(factor,) for factor in tested]
        controls = [(factor,) for factor in fitted]
        return Design(terms, self.clusters, self.groups.codes, is_timeline, controls)


def make_group_design(
    columns: Mapping[str, Column], roles: ColumnRoles, options: Options, given_groups: Groups
) -> GroupDesign:
    """The groups of the column `roles.by`, or if there is none, the `given_groups`.

    A document that lacks a value in one of the `columns` is left out.
    """
    require_values(columns, roles.needed_columns)
    n_documents = len(given_groups.codes)
    groups = given_groups
    if roles.by:
        column = columns[roles.by]
        groups = groups_of_column(column, roles.step, options)
        document_values = column.spans[column.codes, 0]  # the least that each cell may be
        groups = replace(groups, column_name=roles.by, document_values=document_values)
    controls = [factor_of(columns[name]) for name in roles.controls]
    clusters = levels_of(columns[roles.cluster]) if roles.cluster else None
    # This factor serves only to warn of the documents that are in no group, so it needs no labels.
    group_factor = Levels(groups.column_name, labels=[], codes=groups.codes)
    is_complete = complete_cases([group_factor, *controls, clusters], n_documents)
    codes = np.where(is_complete, groups.codes, LEFT_OUT)

    filled_groups = _filled_groups(codes)
    if len(filled_groups) < 2 and (roles.by or len(given_groups) > 1):
        raise _nothing_to_compare(groups, filled_groups, roles)
    of_column = f" of {roles.by!r}" if roles.by else ""
    for control in controls:
        if determines_groups(control, codes):
            raise RobustgramError(
                f"--control {control.name} is the same as the groups{of_column}, or decides them, "
                "so the two cannot be told apart. Leave that column out of --control."
            )
    groups = replace(groups, codes=codes)
    return GroupDesign(groups.select(filled_groups), controls, clusters)


def _filled_groups(codes: Longs) -> Longs:
    """The groups that have a document."""
    return np.flatnonzero(np.bincount(codes[codes != LEFT_OUT]))


def _nothing_to_compare(
    groups: Groups, filled_groups: Longs, roles: ColumnRoles
) -> RobustgramError:
    """The error for a column that has under two groups, once incomplete documents are left out."""
    if len(_filled_groups(groups.codes)) > 1:
        of_column = f" of {roles.by!r}" if roles.by else ""
        other_columns = [
            f"{flag} {name}" for name, flag in roles.needed_columns.items() if name != roles.by
        ]
        return RobustgramError(
            f"There is nothing to compare: fewer than two groups{of_column} have documents with a "
            f"value for {' and '.join(other_columns)}. Fill in the empty cells, or leave out the "
            "flag whose column is empty."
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
