"""The parts of views that only count: a word's frequency, its collocates, and the key words."""

from ...runtime.errors import UsageError
from ..queries.nearby import Reach
from ..queries.query import Query
from ..questions.counts.collocates import collocates_in
from ..questions.counts.frequency import frequency_in
from ..questions.counts.keywords import keywords_in
from .answer import Answer, part_of_view
from .inquiry import FDR
from .page_rows import rounded_row
from .scope import Scope

COLLOCATE_WINDOW = 5  # tokens on each side
_COLLOCATES_PER_GROUP = 8
_COLLOCATES_OF_LONE_GROUP = 24
_FEWEST_USES = 2  # of a collocate that is shown, near the word and in one group


@part_of_view
def frequency_of(scope: Scope, query: Query) -> Answer:
    result = frequency_in(scope.study, scope.group_design, [query], FDR)
    content = {"rows": [rounded_row(row) for row in result], "adjusted": result.are_adjusted}
    return Answer(content, [scope.command("frequency", [query], words=[query.name])])


@part_of_view
def collocates_of(scope: Scope, query: Query, everything: bool = False) -> Answer:
    """Each group's leading collocates, or with `everything` all of them, for a download."""
    top = _COLLOCATES_PER_GROUP if len(scope.groups) > 1 else _COLLOCATES_OF_LONE_GROUP
    result = collocates_in(
        scope.study,
        scope.group_design,
        [query],
        Reach.of_arguments(COLLOCATE_WINDOW),
        min_count=1 if everything else _FEWEST_USES,
        top=None if everything else top,
        fdr=FDR,
    )
    content = {
        "rows": [rounded_row(row, leave_out=["word"]) for row in result],
        "changes": [rounded_row(change, leave_out=["word"]) for change in result.changes],
        "tested": result.tested[query.name],
        "uses": list(result.uses[query.name].items()),
        "window": COLLOCATE_WINDOW,
    }
    arguments = {"words": [query.name], "top": top, "min_count": _FEWEST_USES}
    return Answer(content, [scope.command("collocates", [query], **arguments)])


@part_of_view
def keywords_of(scope: Scope) -> Answer:
    """Every tested word. A row's `heading` names its list, such as "rising"."""
    if not scope.inquiry.roles.by:
        raise UsageError(
            "Key words set a group of texts apart from the others, and the texts are not grouped. "
            "Choose a column under --by."
        )
    result = keywords_in(scope.study, scope.group_design, phrase_length=1, top=None, fdr=FDR)
    rows = [rounded_row(row) | {"heading": result.heading_of(row)} for row in result]
    content = {
        "rows": rows,
        "headings": list(result.by_group()),
        "tested": result.tested,
        "discoveries": result.discoveries,
        "adjusted": result.are_adjusted,
    }
    return Answer(content, [scope.command("keywords")])
