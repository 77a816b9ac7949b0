"""Every training option, once: its default, range, help and the methods that use it."""

import difflib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any

from .errors import UsageError

METHODS = {
    "rg": "Robust Gram",
    "sg": "skip-gram",
    "cbow": "CBOW",
    "glove": "GloVe",
    "hpca": "Hellinger PCA",
    "svd": "SVD",
    "lsa": "LSA",
}
WINDOW_METHODS = "rg", "sg", "cbow"
SOFTMAX_LIMIT = 30_000  # the most words over which an exact softmax is taken
CUDA_DIM_LIMIT = 4096
AUTOMATIC = 0  # stands for a value that is chosen later, from the corpus or the machine

_GENSIM_NAMES = {
    "vector_size": "dim",
    "size": "dim",
    "workers": "threads",
    "iter": "epochs",
    "sg": "method",
    "hs": "loss",
    "sentences": "corpus",
    "corpus_file": "corpus",
}


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    group: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    methods: tuple[str, ...] = tuple(METHODS)
    losses: tuple[str, ...] = ()  # if only some of the window methods' losses use it
    # Other defaults, each under the method, loss or weighting that has it. The last match holds.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    automatic: str = ""  # how the value is chosen, where the default is AUTOMATIC

    def default_for(self, values: Mapping[str, Any]) -> Any:
        chosen = {values.get(name) for name in ("method", "loss", "weighting")}
        matches = (
            v for case, v in reversed(list(self.defaults.items())) if {*case.split()} <= chosen
        )
        return next(matches, self.default)

    def describe_default(self) -> str:
        def shown(value: Any) -> str:
            return self.automatic if self.automatic and value == AUTOMATIC else str(value)

        others = (f"for {case} {shown(value)}" for case, value in self.defaults.items())
        return "; ".join([shown(self.default), *others])

    def excluded_by(self, values: Mapping[str, Any]) -> str | None:
        """The choice, "method" or "loss", under which this option is not used."""
        if values["method"] not in self.methods:
            return "method"
        other_loss = self.losses and values.get("loss") and values["loss"] not in self.losses
        return "loss" if other_loss else None


def _option(default: Any, group: str, help: str, **details: Any) -> Any:
    return field(metadata={"option": Option(default, help, group, **details)})


_TEXT, _MODEL, _TRAINING = "Text", "Model", "Training"
_PENALTIES, _COUNTS = "Penalties", "Count methods"
_DESCENT = *WINDOW_METHODS, "glove"
_SAMPLED = "negative", "euclidean"
_TWO_VECTORS = *_SAMPLED, "softmax"
_WEIGHTINGS = {"svd": ("ppmi", "log", "raw"), "lsa": ("entropy", "tfidf", "ppmi", "log", "raw")}


@dataclass(frozen=True)
class Options:
    """An option that the method does not use holds zero, False or an empty string."""

    method: str = _option("rg", _MODEL, "How to make the vectors.", choices=tuple(METHODS))
    loss: str = _option(
        "negative",
        _MODEL,
        "How a prediction is scored.",
        choices=("negative", "hierarchical", "softmax", "euclidean"),
        methods=WINDOW_METHODS,
    )
    weighting: str = _option(
        "ppmi",
        _COUNTS,
        "What is made of the counts before they are factorised.",
        choices=_WEIGHTINGS["lsa"],
        methods=("svd", "lsa"),
        defaults={"lsa": "entropy"},
    )
    dim: int = _option(100, _MODEL, "Numbers in each vector.", limits=(1, 100_000))
    window: int = _option(
        10,
        _MODEL,
        "Furthest context word on each side.",
        limits=(1, 10**6),
        methods=(*_DESCENT, "hpca", "svd"),
        defaults={"glove": AUTOMATIC},
        automatic="40, falling to 10 for large corpora",
    )
    vectors: str = _option(
        "input",
        _MODEL,
        "Which of a word's two vectors to serve.",
        choices=("input", "output", "sum", "concat"),
        methods=(*_DESCENT, "svd"),
        defaults={"glove": "sum"},
    )
    center: bool = _option(True, _MODEL, "Subtract the mean of the served vectors.")

    tokenizer: str = _option(
        "unicode",
        _TEXT,
        "unicode finds words and lower-cases them; whitespace only splits.",
        choices=("unicode", "whitespace"),
    )
    encoding: str = _option("utf-8", _TEXT, "Encoding of files that have no byte-order mark.")
    skip_bad_bytes: bool = _option(False, _TEXT, "Pass over bytes that cannot be decoded.")
    min_count: int = _option(5, _TEXT, "Leave out words seen less often.", limits=(1, 2**62))
    drop_top: int = _option(
        0, _TEXT, "Leave out this many of the most frequent words.", limits=(0, 2**62)
    )

    epochs: int = _option(
        AUTOMATIC,
        _TRAINING,
        "Passes over the corpus.",
        limits=(1, 10**6),
        methods=_DESCENT,
        automatic="20, falling to 5 for large corpora",
    )
    lr: float = _option(
        0.05,
        _TRAINING,
        "Learning rate at the start.",
        limits=(1e-9, 1e9),
        methods=_DESCENT,
        defaults={"hierarchical": 0.025, "euclidean": 0.025, "glove": 0.1},
    )
    negative: int = _option(
        5,
        _TRAINING,
        "Negatives for each prediction.",
        limits=(1, 10_000),
        methods=WINDOW_METHODS,
        losses=_SAMPLED,
    )
    ns_exponent: float = _option(
        0.75,
        _TRAINING,
        "Negatives are drawn in proportion to count^this.",
        limits=(-2, 2),
        methods=WINDOW_METHODS,
        losses=_SAMPLED,
    )
    sample: float = _option(
        1e-3,
        _TRAINING,
        "Thin out words above this share of the text. 0 keeps all.",
        limits=(0, 1),
        methods=(*WINDOW_METHODS, "hpca", "svd"),
        defaults={"hpca": 0.0, "raw": 0.0, "log": 0.0},
    )
    threads: int = _option(
        AUTOMATIC,
        _TRAINING,
        "Threads to use. Only with 1 does a seed fix the result exactly.",
        limits=(1, 1024),
        automatic="one for each core, up to 16",
    )
    device: str = _option(
        "cpu",
        _TRAINING,
        "cuda trains rg, sg or cbow with negative sampling on an NVIDIA GPU.",
        choices=("cpu", "cuda"),
    )
    seed: int = _option(1, _TRAINING, "Seed of every random choice.", limits=(0, 2**63 - 1))

    shrink: float = _option(
        0.7, _PENALTIES, "Penalty on the vectors' size.", limits=(0, 1e9), methods=("rg",)
    )
    tie: float = _option(
        0.3,
        _PENALTIES,
        "Penalty on the gap between a word's input and output vectors.",
        limits=(0, 1e9),
        methods=("rg",),
        losses=_TWO_VECTORS,
    )
    penalty_power: float = _option(
        0.5,
        _PENALTIES,
        "A word's penalties are weighted by count^this. 0 is the paper's objective.",
        limits=(0, 1),
        methods=("rg",),
    )

    distance: str = _option(
        "flat",
        _COUNTS,
        "A pair d words apart counts 1, 1/d, or the chance that a random reach covers it.",
        choices=("flat", "harmonic", "linear"),
        methods=("glove", "hpca", "svd"),
        defaults={"glove": "harmonic", "ppmi": "linear"},
    )
    x_max: float = _option(
        10.0, _COUNTS, "Pairs seen less often weigh less.", limits=(1e-9, 1e18), methods=("glove",)
    )
    alpha: float = _option(
        0.75, _COUNTS, "Such a pair weighs (count / x-max)^this.", limits=(0, 2), methods=("glove",)
    )
    biases: bool = _option(True, _COUNTS, "Learn a bias for each vector.", methods=("glove",))
    singular_power: float = _option(
        0.5,
        _COUNTS,
        "The vectors are U times the singular values to this power.",
        limits=(0, 2),
        methods=("hpca", "svd", "lsa"),
    )
    context_min: float = _option(
        1e-5,
        _COUNTS,
        "Least share of the text for a context word.",
        limits=(0, 1),
        methods=("hpca",),
    )
    context_max: float = _option(
        1.0, _COUNTS, "Most share of the text for a context word.", limits=(0, 1), methods=("hpca",)
    )

    def used(self) -> dict[str, Any]:
        """The options that the method uses, in a form that `train` accepts."""
        values = vars(self)
        return {name: values[name] for name in OPTIONS if not OPTIONS[name].excluded_by(values)}


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Options)}
TEXT_OPTIONS = [name for name, option in OPTIONS.items() if option.group == _TEXT]
COUNT_OPTIONS = ["window", "distance", *TEXT_OPTIONS, "threads"]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _checked(name: str, value: Any) -> Any:
    option, kind = OPTIONS[name], type(OPTIONS[name].default)
    if option.limits:
        low, high = option.limits
        is_number = isinstance(value, Integral if kind is int else Real)
        fits = is_number and not isinstance(value, bool) and low <= value <= high
        open_ended = high >= 1e9 and not (is_number and value > high)
        span = f"from {low:,} up" if open_ended else f"from {low:,} to {high:,}"
        wanted = f"a {'whole ' if kind is int else ''}number {span}"
    elif option.choices:
        fits, wanted = value in option.choices, "one of " + ", ".join(option.choices)
    else:
        fits, wanted = isinstance(value, kind), "True or False" if kind is bool else "a string"
    if not fits:
        raise UsageError(f"{flag(name)} must be {wanted}, not {value!r}.")
    return kind(value)


def _unknown(name: str) -> UsageError:
    if name in _GENSIM_NAMES:
        return UsageError(f"{name} is gensim's name. Here it is {_GENSIM_NAMES[name]}.")
    near = difflib.get_close_matches(name, OPTIONS, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"The options are {', '.join(OPTIONS)}."
    return UsageError(f"There is no option {name}. {hint}")


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


_NO_OUTPUTS = "Its output vectors belong to the nodes of a tree, not to words."


def _unused(name: str, choice: str, values: Mapping[str, Any]) -> UsageError:
    option = OPTIONS[name]
    users = option.methods if choice == "method" else option.losses
    reasons = {
        ("tie", "loss"): f" {_NO_OUTPUTS}",
        ("alpha", "method"): " The learning rate, gensim's alpha, is --lr here.",
    }
    return UsageError(
        f"--{choice} {values[choice]} does not use {flag(name)}.{reasons.get((name, choice), '')} "
        f"Leave it out, or choose --{choice} {' or '.join(users)}."
    )


def _check_together(options: Options) -> None:
    if options.loss == "hierarchical" and options.vectors != "input":
        raise UsageError(f"--loss hierarchical serves only --vectors input. {_NO_OUTPUTS}")
    if options.weighting not in (allowed := _WEIGHTINGS.get(options.method, ("",))):
        raise UsageError(f"--method {options.method} takes --weighting {' or '.join(allowed)}.")
    if options.device == "cuda" and options.loss != "negative":
        raise UsageError(
            "--device cuda trains only --method rg, sg or cbow with --loss negative. "
            "Choose one of those, or --device cpu."
        )
    if options.device == "cuda" and options.dim > CUDA_DIM_LIMIT:
        raise UsageError(
            f"--device cuda takes up to {CUDA_DIM_LIMIT:,} dimensions. "
            "Lower --dim, or choose --device cpu."
        )
    if options.context_min > options.context_max:
        raise UsageError("--context-min must not be above --context-max.")


def resolve(given: Mapping[str, Any]) -> Options:
    """Check what the user gave, and fill in the rest. None asks for the default."""
    for name in given:
        if name not in OPTIONS:
            raise _unknown(name)
    values = {name: _checked(name, value) for name, value in given.items() if value is not None}
    values.setdefault("method", OPTIONS["method"].default)
    for name, option in OPTIONS.items():  # those that others depend on come first
        if not (choice := option.excluded_by(values)):
            values.setdefault(name, option.default_for(values))
        elif name in values:
            raise _unused(name, choice, values)
        else:
            values[name] = type(option.default)()  # so skip-gram is Robust Gram unpenalised
    values["threads"] = values["threads"] or min(_cores(), 16)
    options = Options(**values)
    _check_together(options)
    return options


def for_size(options: Options, tokens: int) -> Options:
    """Choose what was left to the size of the corpus. Slower losses get fewer epochs."""

    def within(budget: float, low: int, high: int) -> int:
        return min(max(round(budget / tokens), low), high)

    if options.method in _DESCENT and not options.epochs:
        budget = {"softmax": 2e6, "hierarchical": 15e6}.get(options.loss, 30e6)
        options = replace(options, epochs=within(budget, 5, 20))
    if options.method == "glove" and not options.window:
        options = replace(options, window=within(120e6, 10, 40))
    return options
