"""Reach the GPU through CuPy, or say what stands in the way. Nothing here runs at import."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..runtime.errors import RobustgramError

_OR_CPU = "or choose --device cpu."
_LONGEST_QUOTE = 300  # characters of CuPy's message


def _import_cupy() -> Any:
    """Import CuPy, or raise an error that says how to install it."""
    try:
        return import_module("cupy")
    except ImportError as error:
        fault = "is not installed" if error.name == "cupy" else f"does not load ({_brief(error)})"
        raise RobustgramError(
            f"--device cuda needs CuPy, which {fault}. Install robustgram's cuda extra "
            f"(pip install '.[cuda]' in its folder), {_OR_CPU}"
        ) from error


def cupy() -> Any:
    """The CuPy module, once it is known to see a GPU."""
    module = _import_cupy()
    try:
        reason = "" if module.cuda.runtime.getDeviceCount() else "there is no device"
    except module.cuda.runtime.CUDARuntimeError as error:
        reason = _brief(error)
    if reason:
        raise RobustgramError(
            f"--device cuda found no GPU that it can use ({reason}). Check that nvidia-smi lists "
            "one, with a CUDA version no older than CuPy's, and that CUDA_VISIBLE_DEVICES does not "
            f"hide it, {_OR_CPU}"
        )
    return module


def _brief(error: Exception) -> str:
    """The start of an error's message, on one line and without a full stop."""
    one_line = " ".join(str(error).split())
    return one_line[:_LONGEST_QUOTE].rstrip(".")


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Turn CuPy's errors into a `RobustgramError` that says what to do."""
    try:
        yield
    except Exception as error:
        # The error of CuPy's compiler has no narrower base class than `Exception`.
        is_from_cupy = type(error).__module__.startswith("cupy")
        if not (is_from_cupy or isinstance(error, MemoryError | RuntimeError | OSError)):
            raise
        if isinstance(error, MemoryError) or "out of memory" in str(error):
            raise RobustgramError(
                f"The GPU has too little free memory ({_brief(error)}). Close other programs that "
                f"use it, lower --dim, raise --min-count, {_OR_CPU}"
            ) from error
        raise RobustgramError(
            f"CUDA failed ({_brief(error)}). Install robustgram's cuda extra again and update the "
            f"NVIDIA driver, {_OR_CPU}"
        ) from error
