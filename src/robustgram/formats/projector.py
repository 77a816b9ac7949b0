"""The two files of TensorBoard's projector: one has only numbers, and the other their labels."""

import re
from itertools import chain
from pathlib import Path

from ..runtime.errors import RobustgramError, counted
from ..text.files import lines_of, read_text
from .vector_lines import NUMBER

# The part of a name that tutorials change for the labels: my_tensor.tsv goes with my_metadata.tsv.
_NAME_OF_VECTORS = re.compile(r"tensors?|vectors|vecs")
_USUAL_LABEL_FILES = "metadata.tsv", "meta.tsv", "labels.tsv"


def labels_path(path: Path) -> Path:
    """Where we write the labels for the vectors at `path`."""
    return path.with_name(f"{path.stem}_metadata.tsv")


def has_only_numbers(path: Path, first_lines: list[str]) -> bool:
    """Whether a file's first lines are vectors without words, with tabs between the numbers."""
    # Other white space, such as a no-break space, is not stripped, since it may be a word.
    rows = [line.strip(" \t\n").split("\t") for line in first_lines]
    for cell in chain.from_iterable(rows):
        if "," in cell or not NUMBER.fullmatch(cell):
            return False
    # Whole numbers in the first of several columns may be keys, unless a file of labels is there.
    has_one_column = len(rows[0]) == 1
    starts_with_fractions = any("." in row[0] for row in rows)
    return has_one_column or starts_with_fractions or labels_path(path).is_file()


def _find_labels_file(path: Path) -> Path:
    """The file of labels beside the vectors: by our name for it, or else by a customary name."""
    candidates = [
        labels_path(path),
        path.with_name(_NAME_OF_VECTORS.sub("metadata", path.name)),
        *map(path.with_name, _USUAL_LABEL_FILES),
    ]
    for candidate in candidates:
        if candidate != path and candidate.is_file():
            return candidate
    raise RobustgramError(
        f"{path} has numbers but no words. List the words in {labels_path(path)}, one on each "
        "line, in the order of the vectors."
    )


def read_labels(path: Path, n_vectors: int) -> list[str]:
    """The words for the vectors at `path`, from a file beside it."""
    labels_file = _find_labels_file(path)
    labels = [line.removesuffix("\n") for line in lines_of(read_text(labels_file))]
    if labels and "\t" in labels[0]:  # only a table of several columns has a header
        labels = [label.partition("\t")[0] for label in labels[1:]]
    while len(labels) > n_vectors and not labels[-1].strip():
        labels.pop()
    if len(labels) != n_vectors:
        raise RobustgramError(
            f"{labels_file} has {counted(len(labels), 'label')} for "
            f"{counted(n_vectors, 'vector')}, so words would get the wrong vectors. Give one line "
            "for each vector, with no header if the file has only one column."
        )
    return labels
