"""The requests that the page may make, by their names in the address /ask/NAME."""

from collections.abc import Callable
from functools import partial

from ..reports.page_data import Content
from . import edits, overview, sending, views
from .asked import Asked
from .jobs import Job
from .workbench import Workbench

_HANDLERS: dict[str, Callable[[Workbench, Job, Asked], Content]] = {
    "status": overview.status,
    "overview": overview.overview,
    "documents": overview.documents,
    "opening": overview.opening,
    "groups": views.groups,
    "prepare": views.prepare,
    "model": views.model,
    "word": views.word,
    "verdict": views.verdict,
    "trace": views.trace,
    "frequency": views.frequency,
    "collocates": views.collocates,
    "senses": views.senses,
    "passages": views.passages,
    "ranking": views.ranking,
    "keywords": views.keywords,
    "score": views.score,
    "scored": views.scored,
    "search": views.search,
    "map": views.word_map,
    "page": sending.page,
    "describe": edits.describe,
    "save_list": edits.save_list,
    "keep_question": edits.keep_question,
    "rename": edits.rename,
    "move": edits.move,
    "forget_senses": edits.forget_senses,
    "load_senses": edits.load_senses,
    "reread": edits.reread,
    "set_names": edits.set_names,
    "use_table": edits.use_table,
    "add_table": edits.add_table,
}


def answerer(workbench: Workbench, name: str) -> Callable[[Job, Asked], Content] | None:
    """The function that answers the request of this name, if there is such a request."""
    handler = _HANDLERS.get(name)
    return partial(handler, workbench) if handler else None
