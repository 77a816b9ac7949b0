"""Arguments and flags that several commands share."""

import glob
import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from ..options import OPTIONS, flag
from ..options.reference import describe
from ..runtime.errors import warn
from .files import guarding

_Command = TypeVar("_Command", bound=Callable[..., None])

_LISTING = {"--words", "--versus", "--against", "--towards", "--away-from"}
_PATHS = {"corpus", "corpora", "inputs", "test_files", "held_out"}  # parameters that take several
_OF_QUESTIONS = {"metadata", "where", "names", "column", "min_count"}
_METAVARS = {"Tables": "COLUMN"}
_VALUES = {"bool": "", "int": "N", "float": "NUMBER"}

ModelFile = Annotated[
    Path,
    typer.Argument(metavar="MODEL", help="A model, or another tool's vectors.", readable=False),
]
CorpusFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="CORPUS",
        help="Text files, tables, folders or archives, a study, or - for standard input.",
        readable=False,
    ),
]
Top = Annotated[int, typer.Option(min=1, help="How many words to list.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV that is safe in a spreadsheet.")]
Raw = Annotated[
    bool, typer.Option("--raw", help="In CSV, leave words such as =1+1 unguarded, for R.")
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]
Words = Annotated[
    list[str] | None,
    typer.Option(
        "--words", metavar="FILE|WORD...", help="A file with a word on each line, or words."
    ),
]


def _help_all(ctx: typer.Context, asked: bool) -> None:
    if asked:
        ctx.meta["help_all"] = True
        typer.echo(ctx.get_help())
        raise typer.Exit


HelpAll = Annotated[
    bool,
    typer.Option(
        "--help-all",
        callback=_help_all,
        is_eager=True,
        help="Show the flags for reading and training too.",
    ),
]


def _plainly(parameters: list[Any]) -> list[Any]:
    """Have the help show what each flag takes as N or FILE, where Typer would show `<int>`."""
    for parameter in parameters:
        usual = _VALUES.get(parameter.bare_type(), "TEXT")
        shown = "" if parameter.param_type_name == "argument" else parameter.metavar or usual
        parameter.display_type_rich = lambda ctx, shown=shown: shown
    return parameters


def _is_plain_switch(parameter: Any) -> bool:
    """Whether a flag takes no value and has no opposite, so that repeating it loses nothing."""
    return bool(parameter.is_flag and not parameter.secondary_opts)


def _matching(path: Any) -> list[Any]:
    """The files that a pattern such as *.txt stands for. The shells of Windows leave that to us."""
    found = [] if os.path.lexists(path) else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
    return [type(path)(own) for own in found] or [path]


class Group(TyperGroup):
    """The command itself, whose help shows no Python types either."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plainly(super().get_params(ctx))


class ListingCommand(TyperCommand):
    """Lets flags such as --words take all the words that follow, and warns of a repeated flag."""

    def get_params(self, ctx: Any) -> list[Any]:
        return _plainly(super().get_params(ctx))

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        lists = {flag for p in self.params if getattr(p, "multiple", False) for flag in p.opts}
        spelt_out: list[str] = []
        for argument in args:
            argument = os.path.expanduser(argument) if argument[:2] in ("~/", "~\\") else argument  # noqa: PTH111
            if _LISTING & lists & {*spelt_out[-2:-1]} and not argument.startswith("-"):
                is_file = os.path.isfile(spelt_out[-1])  # noqa: PTH113 (it never raises)
                spelt_out += [] if is_file else spelt_out[-2:-1]
            spelt_out.append(argument)
        for parameter, times in Counter(self.make_parser(ctx).parse_args([*spelt_out])[2]).items():
            if times > 1 and not parameter.multiple and not _is_plain_switch(parameter):
                name = "/".join([max(parameter.opts, key=len), *parameter.secondary_opts])
                warn(f"{name} was given {times} times, and only the last counts. Give it once.")
        rest = super().parse_args(ctx, spelt_out)
        for name in _PATHS & ctx.params.keys():
            if isinstance(given := ctx.params[name], list | tuple):
                ctx.params[name] = [own for path in given for own in _matching(path)]
        return rest

    def invoke(self, ctx: Any) -> Any:
        with guarding(self.params, ctx.params):
            return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """A command with --help-all keeps most flags for reading and training for that."""
        every = self.params
        if any(p.name == "help_all" for p in every) and not ctx.meta.get("help_all"):
            shared = {name: OPTIONS[name].group for name in OPTIONS.keys() - _OF_QUESTIONS}
            self.params = [
                p
                for p in every
                if shared.get(p.name or "", "") != getattr(p, "rich_help_panel", None)
            ]
        try:
            super().format_help(ctx, formatter)
        finally:
            self.params = every


def words_or_file(words: list[str] | None) -> str | list[str] | None:
    """The words of a flag, as a list, or as one string, which may then name a file."""
    return words[0] if words and not words[1:] else words or None


def _parameter(name: str, for_methods: bool, inherited: bool) -> inspect.Parameter:
    option, kind = OPTIONS[name], OPTIONS[name].kind
    spelling = flag(name)
    if kind is bool and option.default is not False:
        spelling += "/" + flag(f"no_{name}")
    declared = typer.Option(
        spelling,
        help=describe(name, for_methods, inherited),
        metavar="FILE"
        if option.file
        else "PATTERN"
        if name == "names"
        else _METAVARS.get(option.group)
        if kind is str
        else None,
        show_default=False,
        rich_help_panel=option.group if for_methods else None,
    )
    typed: Any = list[str] if kind is tuple else kind
    annotation: Any = Annotated[typed | None, declared]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def with_options(
    names: Iterable[str] = OPTIONS, *, for_methods: bool = True, inherited: bool = False
) -> Callable[[_Command], _Command]:
    """Turn a command's `**options` into flags, from the one declaration of each option."""

    def decorate(command: _Command) -> _Command:
        own = list(inspect.signature(command).parameters.values())[:-1]
        parameters = [*own, *(_parameter(name, for_methods, inherited) for name in names)]
        command.__dict__["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {entry.name: entry.annotation for entry in parameters}
        return command

    return decorate
