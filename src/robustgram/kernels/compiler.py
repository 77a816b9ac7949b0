"""Compile kernels on first use, and keep the machine code on disk where that is possible.

A kernel is an inner loop that Numba compiles. Cached code is valid only while its stamp, a hash of
every Python file in this folder, stays the same. Numba's own stamp would miss a changed helper in
another file. If the cache is unwritable, full or damaged, the kernel is simply compiled again.

Kernels differ from ordinary Python in these ways:

- Signed overflow is undefined, so hashes must use unsigned integers.
- Kernels cannot allocate, so their callers pass in all working memory.
- An index is often cast, as in `words[uint64(i)]`, to spare Numba's check for a negative index.
- Where a condition depends on the data, a hot loop writes its result in any case and then adds the
  condition to a counter, as in `n_kept += is_kept`. A branch there would often be mispredicted.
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


def _hash_sources() -> bytes:
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


_SOURCE_STAMP = _hash_sources()
_CACHE_FAULTS = (OSError, EOFError, pickle.UnpicklingError)


def _private_names_exist() -> bool:
    """Whether this Numba has the private names that our cache leans on."""
    base = getattr(caching, "FunctionCache", None)
    return hasattr(base, "_load_overload") and hasattr(base, "_index_key")


class _Cache(getattr(caching, "FunctionCache", object)):  # type: ignore[misc]
    """A cache whose faults, such as a full disk, cost a compilation instead of the run."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        cache_file = self._cache_file
        del cache_file._source_stamp  # noqa: SLF001 (this raises if Numba has no such stamp)
        cache_file._source_stamp = _SOURCE_STAMP  # noqa: SLF001
        # Numba writes the index first. If writing the code then fails, the index must not point
        # to older code, so the stamp is also part of the name of the code's file.
        stem = cache_file._data_name_pattern[: -len(".nbc")]  # noqa: SLF001
        cache_file._data_name_pattern = f"{stem}.{_SOURCE_STAMP[:4].hex()}.nbc"  # noqa: SLF001

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba's key also has the functions in a closure, which differ in every process. Here the
        # variants of a kernel are told apart by their names.
        return signature, codegen.magic_tuple()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # The base class first imports all of Numba's compiler, which loading does not need.
        try:
            return self._load_overload(signature, context)
        except _CACHE_FAULTS:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(*_CACHE_FAULTS):
            super().save_overload(signature, compiled)


def _no_reference_counts() -> dict[str, bool]:
    """The private option that stops Numba from counting references, if this Numba has it."""
    return {"_nrt": False} if hasattr(CPUTargetOptions, "_nrt") else {}


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls, and that runs without the interpreter's lock.

    A kernel cannot allocate. In return, Numba counts no references to arrays in its loops. A Numba
    that lacks the private names used here counts references after all, or compiles on every run.
    """
    jit = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **_no_reference_counts())
    compiled = jit(function)
    if _private_names_exist():
        with suppress(RuntimeError, AttributeError):  # no folder is writable, or no stamp
            compiled._cache = _Cache(function)  # noqa: SLF001
    return cast(_Function, compiled)


def inline(function: _Function) -> _Function:
    """Mark a function that only kernels call. Its body is copied into each caller."""
    return cast(_Function, njit(inline="always", error_model="numpy")(function))


def reassociated(function: _Function) -> _Function:
    """Mark a function that only kernels call, and whose sums may be reordered to use SIMD."""
    jit = njit(error_model="numpy", fastmath={"reassoc"}, **_no_reference_counts())
    return cast(_Function, jit(function))


class _Announcer(event.Listener):  # type: ignore[misc]
    """Calls `announce` when the first compilation starts."""

    def __init__(self, announce: Callable[[], None]) -> None:
        self._pending = [announce]  # the first compilation empties this list

    def on_start(self, _: Any) -> None:
        while self._pending:
            announce = self._pending.pop()
            announce()

    def on_end(self, _: Any) -> None:
        pass


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if something has to be compiled rather than loaded."""
    with event.install_listener("numba:compile", _Announcer(announce)):
        yield
