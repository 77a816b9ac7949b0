"""What every method is given and gives back, and the check that its matrices fit in memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

from ..corpus.encoded import Corpus
from ..corpus.row_blocks import Sparse
from ..options import METHODS, Options
from ..runtime import memory
from ..runtime.arrays import Longs
from ..runtime.errors import counted

# Arrays by name. Most methods have the input vectors x under "inputs" and the output vectors y
# under "outputs", each (n_words, dim).
Tensors: TypeAlias = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Fit:
    """What a method learnt."""

    tensors: Tensors  # always has "inputs" (n_words, dim)
    losses: list[float | None] = field(default_factory=list)  # each epoch's mean, if it had work


@dataclass(frozen=True)
class InitialVectors:
    """An earlier model's vectors for some of the words, from which training starts."""

    word_ids: Longs  # (n_known,) the ids of these words in the new vocabulary
    tensors: Tensors  # "inputs" (n_known, dim) and perhaps more, in the order of `word_ids`
    counts: Longs | None = None  # (n_known,) the earlier counts, if training goes on from them
    cooccurrence: Sparse | None = None  # of an earlier log of events, under the new vocabulary


@dataclass(frozen=True)
class TrainingState:
    """How far training has come, and its arrays at that point. A checkpoint stores this."""

    losses: list[float | None]  # the mean of each finished epoch
    work: int  # the tokens or pairs trained so far in the present epoch
    loss: float  # summed over the present epoch so far
    predictions: int  # made in the present epoch so far
    tensors: Tensors


class Checkpointer(Protocol):
    """Saves the state of a run from time to time, so that a stopped run can go on."""

    resumed: TrainingState | None  # the state that this run goes on from

    def due(self) -> bool: ...

    def save(self, reached: TrainingState) -> None: ...


# Called after an epoch with its number from 1, its loss, and a function that gives the fit so far.
# Returning True stops the run.
Watch: TypeAlias = Callable[[int, float | None, Callable[[], Fit]], bool]


@dataclass(frozen=True)
class Guidance:
    """What steers a method that trains in epochs, besides the corpus and the options."""

    start: InitialVectors | None = None
    synonyms: Longs | None = None  # (n_pairs, 2) word ids, with each pair listed once
    watch: Watch | None = None
    checkpointer: Checkpointer | None = None

    @property
    def resumed_state(self) -> TrainingState | None:
        """The state that the run goes on from, or None if the run starts afresh."""
        return self.checkpointer.resumed if self.checkpointer else None

    def restore(self, arrays: Tensors) -> bool:
        """If the run is resumed, fill `arrays` from the checkpoint's of the same names and shapes.

        Returns whether the run is resumed.
        """
        saved = self.resumed_state
        if saved is None:
            return False
        for name, array in arrays.items():
            array[:] = saved.tensors[name]
        saved.tensors.clear()  # to free their memory
        return True


def require_memory(n_bytes: float, corpus: Corpus, options: Options) -> None:
    """Refuse a run that needs more bytes than the machine has, and say what to change."""
    memory.require(
        n_bytes,
        f"{METHODS[options.method]} for {counted(len(corpus.keys), 'word')} in "
        f"{counted(options.dim, 'dimension')}",
        "Lower --dim, or raise --min-count.",
    )
