"""Arguments and flags that several commands share.

An option is a setting of reading or training, such as --dim, which is declared once in `OPTIONS`.
A command takes its options as `**options`, and its other flags as ordinary parameters.
"""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from ..options import OPTIONS, flag
from ..options.reference import describe

_Command = TypeVar("_Command", bound=Callable[..., None])

ModelFile = Annotated[
    Path,
    typer.Argument(
        metavar="MODEL",
        help="The file of a model, or another tool's file of word vectors.",
        readable=False,
    ),
]
CorpusFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="CORPUS",
        help="The texts to read. Give text files, tables, folders, archives or a study, or - to "
        "read standard input.",
        readable=False,
    ),
]
Top = Annotated[int, typer.Option(min=1, help="List this many words.")]
Json = Annotated[
    bool, typer.Option("--json", help="Print the results as JSON, for another program to read.")
]
Csv = Annotated[
    bool,
    typer.Option(
        "--csv",
        help="Print the results as CSV, for a spreadsheet. A word that starts with a sign such as "
        "= gets an apostrophe before it, or the spreadsheet would take the word for a formula.",
    ),
]
Raw = Annotated[
    bool,
    typer.Option(
        "--raw",
        help="In CSV, write words that look like formulas, such as =1+1, exactly as they are. Give "
        "this if R or another program will read the file, and not a spreadsheet.",
    ),
]
Quiet = Annotated[
    bool,
    typer.Option(
        "--quiet", "-q", help="Do not report progress. Warnings and errors are still shown."
    ),
]
Words = Annotated[
    list[str] | None,
    typer.Option(
        "--words",
        metavar="FILE|WORD...",
        help="The words to ask about. Type them after this flag, or name a file that has one word "
        "on each line.",
    ),
]


def _show_all_help(ctx: typer.Context, asked: bool) -> None:
    if asked:
        ctx.meta["help_all"] = True
        typer.echo(ctx.get_help())
        raise typer.Exit


def asked_for_all_help(ctx: typer.Context) -> bool:
    """Whether the help that is being written is for --help-all."""
    return bool(ctx.meta.get("help_all"))


HelpAll = Annotated[
    bool,
    typer.Option(
        "--help-all",
        callback=_show_all_help,
        is_eager=True,
        help="Show all the flags, including those that say how texts are read and how the model is "
        "trained.",
    ),
]


def words_or_file(words: list[str] | None) -> str | list[str] | None:
    """The values of a flag such as --words, in the form that the library takes.

    A single value is passed as a string, which the library may take for a file of words.
    """
    if not words:
        return None
    return words[0] if len(words) == 1 else words


def with_options(
    names: Iterable[str] = OPTIONS, *, name_training_methods: bool = True, inherited: bool = False
) -> Callable[[_Command], _Command]:
    """Turn a command's `**options` into a flag for each of the options in `names`.

    With `name_training_methods`, the help groups the flags in panels and says which training
    methods use each. With `inherited`, the help says that the defaults come from the model.
    """

    def decorate(command: _Command) -> _Command:
        declared_parameters = list(inspect.signature(command).parameters.values())
        parameters = declared_parameters[:-1]  # the last is **options
        parameters += [_option_parameter(name, name_training_methods, inherited) for name in names]
        # Typer reads a command's flags from its signature and its annotations.
        command.__dict__["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command

    return decorate


def _option_parameter(name: str, name_training_methods: bool, inherited: bool) -> inspect.Parameter:
    """A keyword parameter that Typer turns into the option's flag. It is None unless given."""
    option = OPTIONS[name]
    flags = flag(name)
    if option.kind is bool and option.default is not False:  # so --no-NAME is needed too
        flags += "/" + flag(f"no_{name}")
    declaration = typer.Option(
        flags,
        help=describe(name, name_training_methods, inherited),
        metavar=_metavar(name),
        show_default=False,
        rich_help_panel=option.group if name_training_methods else None,
    )
    value_type: Any = list[str] if option.kind is tuple else option.kind
    annotation: Any = Annotated[value_type | None, declaration]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _metavar(name: str) -> str | None:
    """The word that stands for an option's value in the help, or None to go by the value's type."""
    option = OPTIONS[name]
    if option.file:
        return "FILE"
    if name == "names":
        return "PATTERN"
    if option.kind is str and option.group == "Tables":
        return "COLUMN"
    return None
