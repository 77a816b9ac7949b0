"""Keep BLAS to one thread, while robustgram's own threads share the work.

Results then do not depend on the number of threads.
"""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


def one_blas_thread() -> AbstractContextManager[object]:
    """The limit holds for the whole process, and the old limit is put back when the block ends."""
    limit: AbstractContextManager[object] = _loaded_libraries(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(maxsize=1)
def _loaded_libraries(_n_modules: int) -> ThreadpoolController:
    """To find the libraries takes milliseconds, so that is done again only after an import."""
    return ThreadpoolController()
