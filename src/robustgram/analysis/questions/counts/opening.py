"""Open the corpus of a question that only counts."""

from collections.abc import Mapping, Sequence
from typing import Any

from ....corpus.sources import Source
from ....options import TALLY_OPTIONS
from ....runtime.errors import UsageError
from ....runtime.progress import Progress
from ...design.roles import ColumnRoles
from ...study.data import StudyData
from ...study.opening import StudyRequest, open_study
from ..steps.groups import extras_for


def open_for_counting(
    sources: Sequence[Source],
    roles: ColumnRoles,
    options: Mapping[str, Any],
    progress: bool | None,
    with_text: bool = False,
) -> StudyData:
    for name, value in options.items():
        if name not in TALLY_OPTIONS and value is not None:
            raise UsageError(
                f"Counting words trains no model, and does not use {name}, so leave that option "
                f"out. The options that it takes are {', '.join(TALLY_OPTIONS)}."
            )
    extras = extras_for(roles, with_text)
    request = StudyRequest(options, Progress(progress), extras, uses_model=False)
    return open_study(sources, request)
