"""Say what a study holds, as plain data."""

from typing import Any

from ..._version import __version__
from .data import StudyData
from .staleness import check_texts


def describe_study(study: StudyData) -> dict[str, Any]:
    """What `Study.info` returns.

    This also checks the whole of the study's file for damage, and warns if its texts have changed.
    """
    if study.file:
        study.file.check()
    corpus = study.corpus
    sources = study.sources()
    facts = {
        "tokens": len(corpus.ids),
        "words": len(corpus.keys),
        "documents": corpus.n_documents,
        "columns": corpus.describe_columns(),
        "written_text": bool(corpus.written),
        "read_from": list(map(str, sources.roots)),
        "texts": check_texts(sources, corpus.name, quick=False),
        "options": dict(corpus.read_with) | dict(study.inherited_options),
        "own_model": study.model_source.is_own,
        "model": study.get_model().info(),
        "version": study.file.record["version"] if study.file else __version__,
    }
    if corpus.word_rules.lemmas:
        facts["lemmas"] = corpus.word_rules.describe_lemmas()
    return facts
