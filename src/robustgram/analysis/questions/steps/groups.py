"""Go from a study's columns to the groups of a question."""

from dataclasses import replace

import numpy as np

from ....corpus.encoded import Extras
from ...design.group_design import GroupDesign, make_group_design
from ...design.groups import Groups
from ...design.roles import ColumnRoles
from ...study.data import StudyData
from .safe_defaults import safe_choices


def extras_for(roles: ColumnRoles, with_text: bool = False) -> Extras:
    """What to keep of the documents as they are read. Any column may turn out to name sources."""
    return Extras(roles.needed_columns, every_column=roles.may_choose_cluster, text=with_text)


def group_design_of(study: StudyData, roles: ColumnRoles) -> GroupDesign:
    """The groups, controls and clusters that the user's columns give, with the safe defaults."""
    columns = study.columns(roles.needed_columns)
    group_design = make_group_design(columns, roles, study.options, _groups_without_column(study))

    has_groups = len(group_design.groups) > 1
    design = group_design.for_comparing() if has_groups else group_design.for_describing()
    choices = safe_choices(study, design, roles, columns)
    return replace(
        group_design,
        controls=[*group_design.controls, *choices.date_controls],
        clusters=choices.clusters,
        clusters_were_chosen=roles.may_choose_cluster,
        notes=choices.notes,
    )


def _groups_without_column(study: StudyData) -> Groups:
    """A group for each of two corpora, which are the study's `sides`, or else one group of all."""
    if not study.sides:
        return Groups.named(["all"], np.zeros(study.corpus.n_documents, np.int64))
    n_documents = [len(side.documents) for side in study.sides]
    names = [side.name for side in study.sides]
    return Groups.named(names, np.repeat([0, 1], n_documents))
