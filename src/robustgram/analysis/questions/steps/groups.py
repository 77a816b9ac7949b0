"""Go from a study's columns to the groups of a question."""

import numpy as np

from ...design.group_design import GroupDesign, make_group_design
from ...design.groups import Groups
from ...design.roles import ColumnRoles
from ...study.data import StudyData


def group_design_of(study: StudyData, roles: ColumnRoles) -> GroupDesign:
    """The groups, controls and clusters that the user's columns give.

    If the study is of two corpora, those are its `sides`, and each of them is one group.
    """
    if study.sides:
        n_documents = [len(side.documents) for side in study.sides]
        names = [side.name for side in study.sides]
        return GroupDesign(Groups.named(names, np.repeat([0, 1], n_documents)))
    columns = study.columns(roles.needed_columns)
    return make_group_design(columns, roles, study.options, study.corpus.n_documents)
