"""The distinct contexts of a word, which are what is sorted into senses.

A context is the words around a use in its line. Its ID is a hash of those words.
"""

from functools import cached_property

import numpy as np

from ...runtime.arrays import Doubles, Floats, Longs
from ...runtime.blas import one_blas_thread
from ...runtime.parallel import Team
from ..measurements.sense_vectors import embed_for_senses
from ..numeric.sums import count_by_code
from ..queries.query import Query
from ..queries.uses import offsets_of
from ..statistics.kmeans import smooth_over_neighbours
from ..study.data import StudyData
from .use_ids import ids_of_uses

_FEWEST_DOCUMENTS = 5  # with fewer, a context is smoothed with those of its own document too


class Contexts:
    """Uses that stand among the same words share one context.

    The contexts are in the order of their IDs, so the order of the files does not matter.
    """

    def __init__(self, study: StudyData, query: Query) -> None:
        self.study = study
        self.query = query
        self.use_offsets: Longs = offsets_of(query, study.index)  # (n_uses,)
        use_ids = ids_of_uses(study.corpus, self.use_offsets, query)
        ids, first_uses, context_of_use = np.unique(use_ids, return_index=True, return_inverse=True)
        self.context_of_use: Longs = context_of_use  # (n_uses,): each use's index in `ids`

        # These have a row for each context.
        self.ids = ids
        self.offsets: Longs = self.use_offsets[first_uses]  # of its first use
        self.documents: Longs = study.corpus.documents_at(self.offsets)
        # A document with n contexts weighs √n in all, so that no long document decides a sense.
        self.weights: Doubles = 1 / np.sqrt(count_by_code(self.documents))[self.documents]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def vectors(self) -> Floats:
        """The unit vectors (n_contexts, dim), with zeros for a context without words.

        Each is smoothed: it is averaged with the nearest contexts from other documents.
        """
        # This call trains the model if there is none yet, before the threads are limited below.
        self.study.get_model_rows()
        with Team(self.study.options.threads) as team, one_blas_thread():
            vectors = embed_for_senses(self.study, self.query, self.offsets, team)
            has_words = vectors.any(axis=1)
            documents = self.documents[has_words]
            if len(np.unique(documents)) < _FEWEST_DOCUMENTS:
                documents = np.arange(len(documents))  # as if each had a document to itself
            if has_words.any():
                vectors[has_words] = smooth_over_neighbours(vectors[has_words], documents, team)
        return vectors
