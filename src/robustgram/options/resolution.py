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
from .declaration import AUTOMATIC, Option, flag

# Keywords that a user may bring from gensim, each with its name here.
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
# Options about tables, each with another that must be given beside it.
_REQUIRES = {"group_by": "column", "order_by": "group_by", "file_column": "metadata"}

_MOST_DEFAULT_THREADS = 16
# A message leaves out an upper limit of this size or more, unless the user's value is above it.
_NO_REAL_LIMIT = 1e9
_NO_OUTPUT_VECTORS = (
    "Under that loss, the output vectors belong to the nodes of a tree, not to words."
)

# Names of elements between commas or spaces, each perhaps with a sign, such as "+stage,-head".
_ELEMENT_LIST = re.compile(r"(?:[\s,]*[-+]?\w[\w.-]*(?![\w.-]))*[\s,]*")
# A value of --header: "auto", "none", or the number of a line, such as "3".
_HEADER = re.compile("auto|none|[1-9][0-9]{0,5}")


def whole_number(value: Any, flag: str, least: int = 1, most: int = 10**9) -> int:
    """Check an argument that is no training option, such as --top, and return it as an int."""
    is_integer = isinstance(value, Integral) and not isinstance(value, bool)
    if not (is_integer and least <= int(value) <= most):
        raise UsageError(f"{flag} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def _conditions_of_mapping(values_by_column: Mapping[Any, Any]) -> list[str]:
    """Turn a mapping such as {"party": ["D", "R"]} into ["party=D", "party=R"]."""
    conditions: list[str] = []
    for column, values in values_by_column.items():
        if not isinstance(values, list | tuple | set):
            values = [values]
        if not values:  # the column would get no condition, and so every document would be read
            raise UsageError(f"--where has no value for {column!r}. Give at least one.")
        conditions.extend(f"{column}={value}" for value in values)
    return conditions


def _check_conditions(name: str, value: Any) -> tuple[str, ...]:
    """The conditions of --where, which may be given as one string, as several, or as a mapping."""
    if isinstance(value, Mapping):
        value = _conditions_of_mapping(value)
    conditions = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(condition, str) for condition in conditions):
        raise UsageError(f"{flag(name)} must be COLUMN=VALUE, or a list of those, not {value!r}.")
    return tuple(conditions)


def _is_number_for(option: Option, value: Any) -> bool:
    """Whether a value is of the sort of number that the option takes, such as one of NumPy's."""
    return isinstance(value, Integral if option.kind is int else Real)


def _is_allowed(option: Option, value: Any) -> bool:
    """Whether a value has the option's type, and is within its limits or among its choices."""
    if option.limits:
        if isinstance(value, bool) or not _is_number_for(option, value):
            return False
        low, high = option.limits
        return bool(low <= value <= high)
    if option.choices:
        return value in option.choices
    return isinstance(value, option.kind)


def _describe_allowed(option: Option, bad_value: Any) -> str:
    """What the option takes, in words that complete "--dim must be"."""
    if option.limits:
        low, high = option.limits
        noun = "a whole number" if option.kind is int else "a number"
        is_too_high = _is_number_for(option, bad_value) and bad_value > high
        if high >= _NO_REAL_LIMIT and not is_too_high:
            return f"{noun} from {low:,} up"
        return f"{noun} from {low:,} to {high:,}"
    if option.choices:
        return "one of " + ", ".join(option.choices)
    if option.file:
        return "the name of a file"
    return "True or False" if option.kind is bool else "a string"


def _check_value(name: str, value: Any) -> Any:
    """Check one option's value, and return it as the option's plain Python type."""
    option = OPTIONS[name]
    if option.file and isinstance(value, os.PathLike):
        value = os.fspath(value)
    if name in ("column", "header") and type(value) is int:
        value = str(value)
    if option.kind is tuple:
        return _check_conditions(name, value)
    if not _is_allowed(option, value):
        raise UsageError(f"{flag(name)} must be {_describe_allowed(option, value)}, not {value!r}.")
    return option.kind(value)


def _unknown_option_error(name: str) -> UsageError:
    """The error for a keyword that is no option, with a guess at what was meant."""
    if name in _GENSIM_NAMES:
        return UsageError(
            f"{name} is gensim's name for this option. Here it is {_GENSIM_NAMES[name]}."
        )
    similar_names = difflib.get_close_matches(name, OPTIONS, n=1)
    if similar_names:
        return UsageError(f"There is no option {name}. Did you mean {similar_names[0]}?")
    return UsageError(f"There is no option {name}. The options are {', '.join(OPTIONS)}.")


def _missing_partner_error(name: str, partner: str) -> UsageError:
    return UsageError(f"{flag(name)} goes with {flag(partner)}. Give both, or neither.")


def _unused_option_error(name: str, excluder: str, values: Mapping[str, Any]) -> UsageError:
    """The error for an option that was given, though the option `excluder` leaves it unused."""
    option = OPTIONS[name]
    if excluder == option.needs:
        return _missing_partner_error(name, excluder)
    sentences = [f"--{excluder} {values[excluder]} does not use {flag(name)}."]
    if name == "tie" and excluder == "loss":
        sentences.append(_NO_OUTPUT_VECTORS)
    if name == "alpha" and excluder == "method":
        sentences.append("The learning rate, gensim's alpha, is --lr here.")
    alternatives = option.methods if excluder == "method" else option.losses
    sentences.append(f"Leave out {flag(name)}, or choose --{excluder} {' or '.join(alternatives)}.")
    return UsageError(" ".join(sentences))


def _default_threads() -> int:
    """The number in ROBUSTGRAM_THREADS, or else a thread for each core, up to a limit."""
    setting = os.environ.get("ROBUSTGRAM_THREADS", "").strip()
    if not setting:
        return min(cores(), _MOST_DEFAULT_THREADS)
    value = int(setting) if setting.isdecimal() else setting
    return whole_number(value, "ROBUSTGRAM_THREADS", least=1, most=1024)


def _check_model_options(options: Options) -> None:
    """Refuse vectors that the loss does not learn, and a weighting that the method lacks."""
    if options.loss == "hierarchical" and options.vectors != "input":
        raise UsageError(
            f"--loss hierarchical works only with --vectors input. {_NO_OUTPUT_VECTORS} Leave out "
            "--vectors, or choose another --loss."
        )
    weightings = WEIGHTINGS.get(options.method, ("",))  # the option is empty where it is not used
    if options.weighting not in weightings:
        raise UsageError(f"--method {options.method} takes --weighting {' or '.join(weightings)}.")


def _check_reading_options(options: Options) -> None:
    """Refuse options about the text that are malformed, or that would have no effect."""
    for name, partner in _REQUIRES.items():
        if getattr(options, name) and not getattr(options, partner):
            raise _missing_partner_error(name, partner)
    if not _ELEMENT_LIST.fullmatch(options.elements):
        raise UsageError(
            "--elements takes names of elements, as in sp or +stage,-head, not "
            f"{options.elements!r}."
        )
    if not _HEADER.fullmatch(options.header):
        raise UsageError(f"--header must be a line's number, or none, not {options.header!r}.")
    if options.century % 100:
        raise UsageError(
            f"--century takes a century's first year, such as 1800 for the years from 1800 to "
            f"1899, and not {options.century}."
        )
    if options.tokenizer == "whitespace":
        for name in WORD_OPTIONS:
            if getattr(options, name) != OPTIONS[name].default:
                raise UsageError(
                    "--tokenizer whitespace only splits the text, and changes no word, so "
                    f"{flag(name)} would have no effect. Leave out {flag(name)}, or choose "
                    "--tokenizer unicode."
                )


def _check_cuda_options(options: Options) -> None:
    """Refuse what a GPU cannot do."""
    if options.loss != "negative":
        raise UsageError(
            "--device cuda trains only --method rg, sg or cbow with --loss negative. "
            "Choose one of those, or --device cpu."
        )
    if options.dim > CUDA_DIM_LIMIT:
        raise UsageError(
            f"--device cuda takes up to {CUDA_DIM_LIMIT:,} dimensions. "
            "Lower --dim, or choose --device cpu."
        )
    if options.on_ray:
        raise UsageError(
            "Ray's workers train on their processors, and cannot use a GPU. Leave out --device "
            "cuda, or leave out --ray-workers and --ray-address."
        )
    if options.deterministic:
        raise UsageError(
            "A GPU cannot give exactly the same vectors twice. Leave out --deterministic, or "
            "choose --device cpu."
        )


def _check_together(options: Options) -> None:
    """Make the checks that an option's type, limits and choices cannot express."""
    _check_model_options(options)
    _check_reading_options(options)
    if options.device == "cuda":
        _check_cuda_options(options)
    if options.context_min > options.context_max:
        raise UsageError("--context-min must not be above --context-max.")


def _fill_in_defaults(values: dict[str, Any]) -> None:
    """Add the options that `values` lacks, and refuse any that were given but are not used."""
    values.setdefault("method", OPTIONS["method"].default)
    for name, option in OPTIONS.items():  # the options that others depend on come first
        excluder = option.excluded_by(values)
        if not excluder:
            values.setdefault(name, option.default_for(values))
        elif name in values:
            raise _unused_option_error(name, excluder, values)
        else:
            # An unused option is zero, False or empty. That is how skip-gram comes to be trained as
            # Robust Gram with every penalty at zero.
            values[name] = option.kind()


def resolve(user_options: Mapping[str, Any]) -> Options:
    """Check the options that the user gave, and fill in the rest. None asks for the default."""
    for name in user_options:
        if name not in OPTIONS:
            raise _unknown_option_error(name)
    values = {
        name: _check_value(name, value) for name, value in user_options.items() if value is not None
    }
    _fill_in_defaults(values)
    if values["threads"] == AUTOMATIC:
        values["threads"] = _default_threads()
    if values["sparsity"] and user_options.get("center") is None:
        values["center"] = False  # subtracting the mean would fill in the zeros
    options = Options(**values)
    _check_together(options)
    return options
