"""Where our command line departs from Typer's: in how it reads arguments, and in its help."""

import glob
import os
from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperGroup

from ..options import OPTIONS, flag
from ..runtime.errors import warn
from ..runtime.file_names import names_file_of_words
from .files import WORDS_OR_FILE, protect_inputs
from .parameters import asked_for_all_help

# These flags take all the words that follow them, as in --words war peace.
_WORD_LIST_FLAGS = {flag(name) for name in WORDS_OR_FILE}
# These parameters take several paths, and so patterns such as *.txt too.
_PATH_LISTS = {"corpus", "corpora", "inputs", "test_files", "held_out"}
# These options are often needed in an analysis, so --help shows them even without --help-all.
_ALWAYS_IN_HELP = {"metadata", "where", "names", "column", "min_count"}
# What the help shows after a flag of each type. Any other type is TEXT.
_PLACEHOLDERS = {"bool": "", "int": "N", "float": "NUMBER"}


class MainCommand(TyperGroup):
    """`robustgram` itself, whose help shows no Python types."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_placeholders(super().get_params(ctx))


class Subcommand(TyperCommand):
    """A command such as `robustgram train`."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_placeholders(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parse as Typer does, but with lists of words, and with ~ and patterns in paths."""
        arguments = [_expand_home(argument) for argument in args]
        arguments = _repeat_list_flags(arguments, self._word_list_flags())
        self._warn_of_repeated_flags(ctx, arguments)
        unparsed = super().parse_args(ctx, arguments)
        for name in _PATH_LISTS:
            if isinstance(ctx.params.get(name), list | tuple):
                ctx.params[name] = _expand_patterns(ctx.params[name])
        return unparsed

    def invoke(self, ctx: Any) -> Any:
        with protect_inputs(self.params, ctx.params):
            return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """If the command has --help-all, plain --help leaves out most of the shared options."""
        all_parameters = self.params
        has_help_all = any(parameter.name == "help_all" for parameter in all_parameters)
        if has_help_all and not asked_for_all_help(ctx):
            self.params = list(filter(_belongs_in_short_help, all_parameters))
        try:
            super().format_help(ctx, formatter)
        finally:
            self.params = all_parameters

    def _word_list_flags(self) -> set[str]:
        """This command's flags that take a list of words. In `evaluate`, --against does not."""
        repeatable_flags: set[str] = set()
        for parameter in self.params:
            if getattr(parameter, "multiple", False):
                repeatable_flags.update(parameter.opts)
        return repeatable_flags & _WORD_LIST_FLAGS

    def _warn_of_repeated_flags(self, ctx: Any, arguments: list[str]) -> None:
        """Warn of a flag that is given several times, since Typer silently keeps only the last."""
        _, _, parameters_used = self.make_parser(ctx).parse_args(arguments.copy())
        for parameter, times in Counter(parameters_used).items():
            if times > 1 and not parameter.multiple and not _is_plain_switch(parameter):
                long_flag = max(parameter.opts, key=len)
                name = "/".join([long_flag, *parameter.secondary_opts])
                warn(
                    f"{name} was given {times} times, and only the last counts. The earlier values "
                    "are ignored, so give the flag once."
                )


def _with_plain_placeholders(parameters: list[Any]) -> list[Any]:
    """Have the help show what each flag takes as N or FILE, where Typer would show `<int>`."""
    for parameter in parameters:
        placeholder = _placeholder(parameter)
        # The default argument keeps this parameter's placeholder when the loop moves on.
        parameter.display_type_rich = lambda ctx, placeholder=placeholder: placeholder
        # Typer would add a range such as [x>=1]. A value outside it gets a message anyway.
        parameter._get_number_range_help_str = lambda: None  # noqa: SLF001
    return parameters


def _placeholder(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return ""
    if parameter.metavar:
        return str(parameter.metavar)
    return _PLACEHOLDERS.get(parameter.bare_type(), "TEXT")


def _belongs_in_short_help(parameter: Any) -> bool:
    """Whether plain --help shows a parameter: all but the shared options, and a few of those."""
    if parameter.name not in OPTIONS or parameter.name in _ALWAYS_IN_HELP:
        return True
    # A command's own flag may have the name of a shared option, as --window has in `concordance`.
    # Such a flag is known by not being in that option's panel of the help.
    return getattr(parameter, "rich_help_panel", None) != OPTIONS[parameter.name].group


def _is_plain_switch(parameter: Any) -> bool:
    """Whether a flag takes no value and has no opposite, so that repeating it loses nothing."""
    return bool(parameter.is_flag and not parameter.secondary_opts)


def _repeat_list_flags(arguments: list[str], list_flags: set[str]) -> list[str]:
    """Turn `--words war peace` into `--words war --words peace`, which Typer can read.

    A list ends at the next flag, or after the name of a file, which stands for the whole list.
    """
    rewritten: list[str] = []
    for argument in arguments:
        if len(rewritten) >= 2 and not argument.startswith("-"):
            last_flag, last_value = rewritten[-2:]
            if last_flag in list_flags and not names_file_of_words(last_value):
                rewritten.append(last_flag)
        rewritten.append(argument)
    return rewritten


def _expand_home(argument: str) -> str:
    if argument.startswith(("~/", "~\\")):
        return os.path.expanduser(argument)  # noqa: PTH111
    return argument


def _expand_patterns(paths: list[Any]) -> list[Any]:
    """Replace each pattern such as *.txt by its files. The shells of Windows leave that to us.

    A path that exists is no pattern, and a pattern that matches nothing is kept for the error.
    """
    expanded = []
    for path in paths:
        matches = []
        if not os.path.lexists(path):
            matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        if matches:
            path_type = type(path)  # str or Path, as the parameter was declared
            expanded += [path_type(match) for match in matches]
        else:
            expanded.append(path)
    return expanded
