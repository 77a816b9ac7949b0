"""Show a function's options in `help` and in a notebook's hints, from their one declaration."""

import inspect
import textwrap
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from .catalogue import OF_ONE_RUN, OPTIONS

_Function = TypeVar("_Function", bound=Callable[..., Any])


def describe(name: str, for_methods: bool = True, inherited: bool = False) -> str:
    """An option's help. With `inherited`, its default is that of a model which is gone on from."""
    as_before = inherited and name not in OF_ONE_RUN
    return OPTIONS[name].describe(for_methods, "as in the model" if as_before else "")


def listing_options(
    names: Collection[str] = OPTIONS, *, for_methods: bool = True, inherited: bool = False
) -> Callable[[_Function], _Function]:
    """Add these options to the docstring and signature of a function that takes `**options`."""

    def entry(name: str) -> str:
        lines = textwrap.wrap(describe(name, for_methods, inherited), 84)
        return "\n    ".join([f"{name} : {OPTIONS[name].type_name()}", *lines])

    def decorate(function: _Function) -> _Function:
        listed = "\n".join(map(entry, names))
        function.__doc__ = f"{inspect.getdoc(function)}\n\nOptions\n-------\n{listed}"
        signature, kind = inspect.signature(function), inspect.Parameter.KEYWORD_ONLY
        *own, rest = signature.parameters.values()
        keywords = [inspect.Parameter(name, kind, default=None) for name in names]
        vars(function)["__signature__"] = signature.replace(parameters=[*own, *keywords, rest])
        return function

    return decorate
