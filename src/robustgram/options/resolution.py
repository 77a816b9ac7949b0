"""Check the options that a user gave, and fill in the rest."""

import difflib
import os
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from ..runtime.cores import cores
from ..runtime.errors import UsageError
from .catalogue import CUDA_DIM_LIMIT, OPTIONS, WEIGHTINGS, WORD_OPTIONS, Options
from .declaration import AUTOMATIC, flag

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


_GO_WITH = {"group_by": "column", "order_by": "group_by", "file_column": "metadata"}


def whole_number(value: Any, flag: str, least: int = 1, most: int = 10**9) -> int:
    """Check an argument that is no training option, such as --top."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        raise UsageError(f"{flag} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def _conditions(name: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        listed = {key: v if isinstance(v, list | tuple | set) else [v] for key, v in value.items()}
        value = [f"{column}={wanted}" for column, values in listed.items() for wanted in values]
    values = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(condition, str) for condition in values):
        raise UsageError(f"{flag(name)} must be COLUMN=VALUE, or a list of those, not {value!r}.")
    return tuple(values)


def _checked(name: str, value: Any) -> Any:
    option, kind = OPTIONS[name], OPTIONS[name].kind
    if option.file and isinstance(value, os.PathLike):
        value = os.fspath(value)
    if name in ("column", "header") and type(value) is int:
        value = str(value)
    if kind is tuple:
        return _conditions(name, value)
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
        wanted = "the name of a file" if option.file else wanted
    if not fits:
        raise UsageError(f"{flag(name)} must be {wanted}, not {value!r}.")
    return kind(value)


def _unknown(name: str) -> UsageError:
    if name in _GENSIM_NAMES:
        return UsageError(f"{name} is gensim's name. Here it is {_GENSIM_NAMES[name]}.")
    near = difflib.get_close_matches(name, OPTIONS, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"The options are {', '.join(OPTIONS)}."
    return UsageError(f"There is no option {name}. {hint}")


def _usual_threads() -> int:
    if not (asked := os.environ.get("ROBUSTGRAM_THREADS", "").strip()):
        return min(cores(), 16)
    return whole_number(int(asked) if asked.isdecimal() else asked, "ROBUSTGRAM_THREADS", 1, 1024)


_NO_OUTPUTS = "Its output vectors belong to the nodes of a tree, not to words."


def _unused(name: str, choice: str, values: Mapping[str, Any]) -> UsageError:
    option = OPTIONS[name]
    if choice == option.needs:
        return UsageError(f"{flag(name)} goes with {flag(choice)}. Give both, or neither.")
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
    if options.weighting not in (allowed := WEIGHTINGS.get(options.method, ("",))):
        raise UsageError(f"--method {options.method} takes --weighting {' or '.join(allowed)}.")
    for name, needed in _GO_WITH.items():
        if getattr(options, name) and not getattr(options, needed):
            raise UsageError(f"{flag(name)} goes with {flag(needed)}. Give both, or neither.")
    if not re.fullmatch(r"(?:[\s,]*[-+]?\w[\w.-]*(?![\w.-]))*[\s,]*", options.elements):
        raise UsageError(
            f"--elements takes names, as in sp or +stage,-head, not {options.elements!r}."
        )
    if not re.fullmatch("auto|none|[1-9][0-9]{0,5}", options.header):
        raise UsageError(f"--header must be a line's number, or none, not {options.header!r}.")
    if options.century % 100:
        raise UsageError(
            f"--century takes a century's first year, such as 1800 for the years from 1800 to "
            f"1899, and not {options.century}."
        )
    for name in WORD_OPTIONS if options.tokenizer == "whitespace" else ():
        if getattr(options, name) != OPTIONS[name].default:
            raise UsageError(f"--tokenizer whitespace changes no word. Leave out {flag(name)}.")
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
    if options.device == "cuda" and options.on_ray:
        raise UsageError("Ray's workers train on their processors. Leave out --device cuda.")
    if options.deterministic and options.device == "cuda":
        raise UsageError("A GPU cannot give the same vectors twice. Leave out --deterministic.")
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
            values[name] = option.kind()  # so skip-gram is Robust Gram unpenalised
    if values["threads"] == AUTOMATIC:
        values["threads"] = _usual_threads()
    if values["sparsity"] and given.get("center") is None:
        values["center"] = False  # it would fill in the zeros
    options = Options(**values)
    _check_together(options)
    return options
