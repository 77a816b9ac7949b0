"""The folder in which `stability --save-models` keeps its runs, and `axis --runs` finds them.

A run is a model that was trained on one resample of a corpus.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ....formats import destination, output_kinds
from ....model.model import Model, contents_of, load
from ....runtime.errors import RobustgramError
from ...study.choices import File

_RUN_FILES = "run-*.model"
_SHARED_WORDS = 0.98  # the share of its frequent words that a model of the same corpus has too


def prepare_folder(folder: Path) -> None:
    """Make the folder, and refuse one that has runs, since two sets of runs must not mix."""
    destination.make_folder(folder)
    earlier_run = next(folder.glob(_RUN_FILES), None)
    if earlier_run:
        raise RobustgramError(
            f"The folder {folder} has runs already, such as {earlier_run.name}. Name another "
            "folder for --save-models, or remove the earlier runs."
        )
    destination.check(run_path(folder, number=1, n_runs=1), output_kinds.MODEL)


def run_path(folder: Path, number: int, n_runs: int) -> Path:
    """The file of a run. Its number is padded with zeros, so that the names sort in order."""
    n_digits = len(str(n_runs))
    return folder / f"run-{number:0{n_digits}}.model"


def open_runs(runs: File | Iterable[Model], model: Model, model_name: str) -> Iterator[Model]:
    """Each run in turn, once it has been checked to be of the same corpus as the `model`."""
    if isinstance(runs, str | os.PathLike):
        paths = sorted(Path(runs).glob(_RUN_FILES))
        if len(paths) < 2:
            raise RobustgramError(
                f"{runs} is not a folder of two runs or more. Make such a folder with `robustgram "
                "stability CORPUS --save-models FOLDER`."
            )
        runs = (load(path, mmap=True) for path in paths)
    for run in runs:
        if not _is_of_same_corpus(run, model):
            raise RobustgramError(
                f"The models in --runs were trained on other text than {model_name}, so they "
                "cannot show how sure that model is. Make the runs with `robustgram stability "
                "--save-models`, from the same corpus and with the same flags for reading it."
            )
        yield run


def _is_of_same_corpus(run: Model, model: Model) -> bool:
    """Whether a run was resampled from the corpus that the model was trained on.

    A run records the size of that corpus, which must equal the model's. If a size is missing, or
    the model has been updated with more text, the two must share nearly all their frequent words
    instead.
    """
    model_record = contents_of(model).record
    model_tokens = model_record["corpus"].get("tokens")
    run_tokens = contents_of(run).record.get("resampled_tokens")
    if model_tokens is not None and run_tokens is not None and "updates" not in model_record:
        return bool(model_tokens == run_tokens)
    smaller, larger = sorted((model, run), key=len)
    frequent_words = smaller.index_to_key[: len(smaller) // 2 + 1]
    return bool(np.mean([word in larger for word in frequent_words]) > _SHARED_WORDS)
