"""Tell which files a command reads and which it writes, so that it never writes over an input."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from ..options import OPTIONS, flag

# The parameters that name a file to write. Any other path is an input.
_OUTPUTS = {
    "output",
    "plot",
    "uses",
    "documents",
    "save_labels",
    "save_vectors",
    "save_models",
    "save_corpus",
}
# The parameters that take several words, or else the name of a file of words.
WORDS_OR_FILE = {"words", "versus", "against", "towards", "away_from"}


def protect_inputs(
    parameters: Sequence[Any], values: Mapping[str, Any]
) -> AbstractContextManager[None]:
    """A context in which the command's outputs cannot replace its inputs, or one another.

    `parameters` are the command's, as Typer declares them, and `values` has their values by name.
    """
    named_paths = list(_named_paths(parameters, values))
    outputs = {flag(name): path for name, path in named_paths if name in _OUTPUTS}
    if not outputs:
        return nullcontext()
    from ..formats import destination, output_kinds

    destination.require_distinct(outputs)
    not_inputs = set(_OUTPUTS)
    if values.get("save_labels"):  # `senses` may renew its file of labels, and guards that itself
        not_inputs.add("labels")
    inputs = [path for name, path in named_paths if name not in not_inputs]
    if any(path.is_file() and output_kinds.STUDY.matches(path) for path in inputs):
        from ..formats.stored import inputs_of

        inputs = inputs_of(inputs)  # the texts that a study was made from are protected too
    return destination.protecting(inputs)


def _named_paths(
    parameters: Sequence[Any], values: Mapping[str, Any]
) -> Iterator[tuple[str, Path]]:
    """The parameter's name and the path, for each output and for each input that exists."""
    for parameter in parameters:
        if not _may_name_files(parameter):
            continue
        value = values.get(parameter.name)
        paths = value if isinstance(value, list | tuple) else [value]
        for path in filter(None, paths):
            # Unlike Path.exists, this never raises, even for a word that cannot be a file's name.
            if parameter.name in _OUTPUTS or os.path.exists(path):  # noqa: PTH110
                yield parameter.name, Path(path)


def _may_name_files(parameter: Any) -> bool:
    has_path_type = "path" in parameter.bare_type().lower()
    is_file_option = parameter.name in OPTIONS and OPTIONS[parameter.name].file
    return has_path_type or is_file_option or parameter.name in WORDS_OR_FILE
