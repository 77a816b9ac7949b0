"""Show a function's options in `help` and in a notebook's hints, from their one declaration."""

import inspect
import textwrap
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from .catalogue import NOT_INHERITED_OPTIONS, OPTIONS

_Function = TypeVar("_Function", bound=Callable[..., Any])

_HELP_WIDTH = 84  # characters on a line of an option's help in a docstring


def describe(name: str, name_training_methods: bool = True, inherited: bool = False) -> str:
    """An option's help. With `inherited`, the default is the value in the model being updated."""
    if inherited and name not in NOT_INHERITED_OPTIONS:
        return OPTIONS[name].describe(name_training_methods, default="as in the model")
    return OPTIONS[name].describe(name_training_methods)


def _docstring_entry(name: str, name_training_methods: bool, inherited: bool) -> str:
    """An option's name and type, with its help indented below, in NumPy's style of docstring."""
    heading = f"{name} : {OPTIONS[name].type_name()}"
    help_lines = textwrap.wrap(
        describe(name, name_training_methods, inherited), _HELP_WIDTH, break_on_hyphens=False
    )
    return "\n    ".join([heading, *help_lines])


def _signature_with(function: Callable[..., Any], names: Collection[str]) -> inspect.Signature:
    """The function's signature, with a keyword for each name before the closing `**options`."""
    signature = inspect.signature(function)
    *named_parameters, var_keyword = signature.parameters.values()
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in names
    ]
    return signature.replace(parameters=[*named_parameters, *keywords, var_keyword])


def listing_options(
    names: Collection[str] = OPTIONS, *, name_training_methods: bool = True, inherited: bool = False
) -> Callable[[_Function], _Function]:
    """Add these options to the docstring and signature of a function that takes `**options`."""

    def decorate(function: _Function) -> _Function:
        entries = "\n".join(
            _docstring_entry(name, name_training_methods, inherited) for name in names
        )
        function.__doc__ = f"{inspect.getdoc(function)}\n\nOptions\n-------\n{entries}"
        function.__signature__ = _signature_with(function, names)  # type: ignore[attr-defined]
        return function

    return decorate
