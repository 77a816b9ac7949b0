"""Choose the clusters and the control that a question needs, if the user has not, and say so.

The clusters say which documents come from one source, such as one speaker. A control is a column
that is held fixed. A factor is a variable of the regression, made from a column.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....runtime.errors import counted, list_some, warn
from ....text.columns import Column
from ....text.tables import is_date_column
from ...design.columns import numbers_of
from ...design.confounding import Timing, timing_of
from ...design.design import Design
from ...design.factors import Factor, Levels, values_of
from ...design.roles import ColumnRoles
from ...study.data import StudyData
from .sources import find_sources


class SafeChoices(NamedTuple):
    clusters: Levels | None  # the user's, or those that were chosen
    date_controls: list[Factor]  # to be held fixed, beside the user's controls
    notes: list[str]  # sentences that say what counts as a source, and what is held fixed


def safe_choices(
    study: StudyData, design: Design, roles: ColumnRoles, columns: Mapping[str, Column]
) -> SafeChoices:
    """Complete the `design` that the user's `roles` give, which is made of these `columns`."""
    clusters = design.clusters
    name_like_groups = None
    if roles.may_choose_cluster:
        clusters, doubtful_names, name_like_groups = find_sources(study, design, used_names=columns)
        if doubtful_names:
            _warn_of_doubtful_sources(doubtful_names)
    notes = [_describe_sources(design, clusters, was_chosen=roles.may_choose_cluster)]
    if name_like_groups:
        notes.append(
            f"Most documents are in a group with only one {name_like_groups!r}. So the result "
            "holds for those sources alone, and does not show what others would have written."
        )
    if roles.controls:
        notes.append(f"Only documents that are alike in {list_some(roles.controls)} are compared.")

    date_controls = []
    has_dates = any(is_date_column(name) or col.kind == "date" for name, col in columns.items())
    if roles.may_choose_control and not has_dates:
        date_controls = _date_controls(study, design, clusters)
    if date_controls:
        notes.append(
            "Some groups' texts are on the whole earlier than others', so the date is held fixed: "
            "only documents from about the same time are compared. To turn that off, give "
            "--control none."
        )
    return SafeChoices(clusters, date_controls, notes)


def _describe_sources(design: Design, clusters: Levels | None, was_chosen: bool) -> str:
    if clusters is None:
        return "Each document counts as one source, unless it continues the text of another."
    n_sources = len(np.unique(clusters.codes[design.is_kept]))
    total = f"That makes {counted(n_sources, 'source')} in all."
    if not was_chosen:
        return (
            f"Documents with the same {clusters.name!r} count as one source, or one piece of "
            f"evidence. {total}"
        )
    return (
        f"Documents with the same {clusters.name!r} are more alike than others, so they count as "
        f"one source, or one piece of evidence. {total} To turn that off, give --cluster none."
    )


def _warn_of_doubtful_sources(names: Sequence[str]) -> None:
    warn(
        f"Documents with the same {names[0]!r} are more alike than others, and that column goes "
        "with what is compared. If its values are sources, such as authors, the results look too "
        f"sure. Give --cluster {names[0]} if they are, and --cluster none if they are not."
    )


def _date_controls(study: StudyData, design: Design, clusters: Levels | None) -> list[Factor]:
    """The factors that hold the date fixed, if any tested factor is confounded with the date."""
    origins = study.corpus.origins
    if not origins or origins.days is None:
        return []
    is_dated = np.isfinite(origins.days)
    documents = np.flatnonzero(is_dated & design.is_kept)
    days = origins.days[documents]
    if len(np.unique(days)) < 2:
        return []

    # An undated document is not left out. It is given a middling date, and a stratum of its own.
    name = next(filter(is_date_column, sorted(origins.columns)), "date")
    all_days = np.where(is_dated, origins.days, np.median(days))
    date = numbers_of(name, all_days[:, None], positions=all_days, show=int, variables=[name])
    controls: list[Factor] = [replace(date, is_plain_column=True)]
    if not is_dated[design.is_kept].all():
        controls.append(Levels(f"has a {name}", ["no", "yes"], is_dated.astype(np.int64)))

    timings = []
    for factor in dict.fromkeys(factor for term in design.terms for factor in term):
        cluster_codes = clusters.codes[documents] if clusters else None
        timings.append(timing_of(values_of(factor, documents), days, cluster_codes))
    is_needed = Timing.CONFOUNDED in timings and Timing.SUCCESSIVE not in timings
    return controls if is_needed else []
