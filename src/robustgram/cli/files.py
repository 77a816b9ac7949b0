"""Tell which files a command reads and which it writes, so that it never writes over the former."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from ..options import OPTIONS, flag

_OUTPUTS = {"output", "plot", "uses", "save_labels", "save_vectors", "save_models", "save_corpus"}
_WORDS_OR_FILES = {"words", "versus", "against", "towards", "away_from"}


def _paths(parameters: Sequence[Any], values: Mapping[str, Any]) -> Iterator[tuple[str, Path]]:
    """Each path that a command was given, with its parameter's name."""
    for parameter in parameters:
        name = parameter.name
        is_file_option = name in OPTIONS and OPTIONS[name].file
        if "path" in parameter.bare_type().lower() or is_file_option or name in _WORDS_OR_FILES:
            given = values.get(name)
            for value in given if isinstance(given, list | tuple) else [given]:
                if value and (name in _OUTPUTS or os.path.exists(value)):  # noqa: PTH110 (never raises)
                    yield name, Path(value)


def guarding(parameters: Sequence[Any], values: Mapping[str, Any]) -> AbstractContextManager[None]:
    """A context in which the command's outputs cannot replace its inputs, or one another."""
    paths = list(_paths(parameters, values))
    outputs = {flag(name): path for name, path in paths if name in _OUTPUTS}
    if not outputs:
        return nullcontext()
    from ..formats import destination, output_kinds

    destination.require_distinct(outputs)
    # `senses` may renew its labels, and guards them itself.
    renewed = {"labels"} if values.get("save_labels") else set()
    inputs = [path for name, path in paths if name not in _OUTPUTS | renewed]
    if any(map(output_kinds.STUDY.is_one, filter(Path.is_file, inputs))):
        from ..formats.stored import inputs_of

        inputs = inputs_of(inputs)
    return destination.protecting(inputs)
