"""Compile kernels on first use, and keep the machine code on disk where that is possible.

The cache is stamped with every file in this folder, since Numba would miss a changed helper in
another file. One that is unwritable, full or damaged costs a compilation, and not the run.

Signed overflow is undefined in a kernel, so hashes must use unsigned integers. Kernels cannot
allocate, so their callers pass in all working memory.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import caching, event
from numba.core.cpu import CPUTargetOptions

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Numba stamps a cached function with its own file only, and would miss a changed helper.
_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).digest()
_CACHE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)


def _private_names_exist() -> bool:
    """Whether this Numba has the private names that our cache leans on."""
    base = getattr(caching, "FunctionCache", None)
    return hasattr(base, "_load_overload") and hasattr(base, "_index_key")


class _Cache(getattr(caching, "FunctionCache", object)):  # type: ignore[misc]
    """A cache whose faults, such as a full disk, cost a compilation instead of the run."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        del self._cache_file._source_stamp  # noqa: SLF001 (it raises if Numba has no such stamp)
        self._cache_file._source_stamp = _SOURCES  # noqa: SLF001
        # Numba writes the index first. If the code then fails, it must not point to older code.
        pattern = self._cache_file._data_name_pattern  # noqa: SLF001
        self._cache_file._data_name_pattern = f"{pattern[:-4]}.{_SOURCES[:4].hex()}.nbc"  # noqa: SLF001

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba's also has the functions in a closure, which differ in every process. Here the
        # variants of a kernel are told apart by their names.
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:  # The base class first imports all of Numba's compiler, which loading does not need.
            return self._load_overload(signature, context)
        except _CACHE_FAULTS:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(*_CACHE_FAULTS):
            super().save_overload(signature, compiled)


def _uncounted() -> dict[str, bool]:
    return {"_nrt": False} if hasattr(CPUTargetOptions, "_nrt") else {}


def kernel(function: _Function) -> _Function:
    """A function called from Python, which runs without the interpreter's lock.

    It cannot allocate. In return, Numba counts no references to arrays in its loops. Under a Numba
    that lacks the private names used here, it counts them, or compiles on every run.
    """
    compiled = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **_uncounted())(
        function
    )
    if _private_names_exist():
        with suppress(RuntimeError, AttributeError):  # no folder is writable, or no stamp
            compiled._cache = _Cache(function)  # noqa: SLF001
    return cast(_Function, compiled)


def inline(function: _Function) -> _Function:
    """A function called from kernels only."""
    return cast(_Function, njit(inline="always", error_model="numpy")(function))


def reassociated(function: _Function) -> _Function:
    """A function called from kernels only, whose sums may be taken in lanes."""
    return cast(
        _Function, njit(error_model="numpy", fastmath={"reassoc"}, **_uncounted())(function)
    )


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, announce: Callable[[], None]) -> None:
        self.pending = [announce]

    def on_start(self, _: Any) -> None:
        while self.pending:
            self.pending.pop()()

    def on_end(self, _: Any) -> None:
        pass


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if something has to be compiled rather than loaded."""
    with event.install_listener("numba:compile", _Announcer(announce)):
        yield
