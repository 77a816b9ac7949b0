"""Get the embedder that a study has chosen. The first call may have to train the study's model."""

from ..study.data import StoredPart, StudyData
from .a_la_carte import ALaCarteEmbedder
from .context_tables import ContextTables
from .contexts import ContextEmbedder, fit_context_tables
from .protocol import Embedder
from .user_function import FunctionEmbedder


def embedder_of(study: StudyData) -> Embedder:
    return study.embedder_cache.get(_make_embedder, study)


def context_tables_of(study: StudyData) -> ContextTables:
    return study.model_cache.get(_make_context_tables, study)


def _make_embedder(study: StudyData) -> Embedder:
    corpus = study.corpus
    vectors = study.get_vectors()
    model_rows = study.get_model_rows()
    choice = study.embedder_choice
    if choice.transform is not None:
        window = study.options.window
        return ALaCarteEmbedder(corpus, vectors, model_rows, choice.transform, window)

    default_embedder = ContextEmbedder(corpus, vectors, model_rows, context_tables_of(study))
    if choice.function is None:
        return default_embedder
    return FunctionEmbedder(
        choice.function, study.quoter, default_embedder, model_rows, study.index
    )


def _make_context_tables(study: StudyData) -> ContextTables:
    arrays = study.stored(StoredPart.CONTEXT_TABLES)
    if arrays:
        return ContextTables.from_arrays(arrays)
    vectors = study.get_vectors()
    model_rows = study.get_model_rows()
    return fit_context_tables(
        study.corpus, study.counts_without_copies, vectors, model_rows, study.index
    )
