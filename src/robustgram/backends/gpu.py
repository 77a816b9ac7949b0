"""Reach the GPU through CuPy, or say what stands in the way. Nothing here runs at import."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..runtime.errors import RobustgramError

_OR_CPU = "or choose --device cpu."


def cupy() -> Any:
    """CuPy, once it is known to see a GPU."""
    try:
        module = import_module("cupy")
    except ImportError as error:
        fault = "is not installed" if error.name == "cupy" else f"does not load ({_brief(error)})"
        raise RobustgramError(
            f"--device cuda needs CuPy, which {fault}. Install robustgram's cuda extra "
            f"(pip install '.[cuda]' in its folder), {_OR_CPU}"
        ) from error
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
    return " ".join(str(error).split())[:300].rstrip(".")


@contextmanager
def explained() -> Iterator[None]:
    """Turn CuPy's errors into ours."""
    try:
        yield
    except Exception as error:
        cupys = type(error).__module__.startswith("cupy")  # its compiler's has no narrower base
        if not (cupys or isinstance(error, MemoryError | RuntimeError | OSError)):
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
