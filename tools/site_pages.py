"""Write the site's pages that are not in docs/: the README as its home, and the reference."""

import ast
import inspect
import re
from html import escape
from pathlib import Path

import typer

import robustgram
from robustgram.analysis.models.stability import Neighbour
from robustgram.analysis.passages.quoting import Passage
from robustgram.analysis.questions.changes import Change
from robustgram.analysis.questions.compare import Comparison
from robustgram.analysis.questions.estimates import Estimate
from robustgram.analysis.questions.points import Point
from robustgram.analysis.questions.regress import Regression
from robustgram.analysis.questions.uses import Use
from robustgram.cli.app import app
from robustgram.options import OPTIONS, flag
from robustgram.reports.report import Page

ROOT = Path(__file__).parents[1]
RESULTS = {
    "Study": [Use],
    "compare": [Comparison, Change],
    "concordance": [Passage],
    "regress": [Regression, Estimate],
    "report": [Page],
    "stability": [Neighbour],
    "trace": [Point],
}


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(text):
    """Text in which Markdown finds no marks, except for the code between backticks."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = [re.sub(r"([*|_\[])", r"\\\1", escape(part, quote=False)) for part in parts[::2]]
    return "".join(parts)


def _call(name, function):
    """How a function is called, without its types, and with its options as one argument."""
    signature = inspect.signature(function)
    listed = "\nOptions\n" in (inspect.getdoc(function) or "")
    own = [
        parameter.replace(annotation=parameter.empty)
        for parameter in signature.parameters.values()
        if parameter.name != "self" and not (listed and _is_option(function, parameter.name))
    ]
    return f"`{name}{inspect.Signature(own)}`"


def _is_option(function, name):
    return f"\n{name} : " in inspect.getdoc(function)


def _options(names, spelling):
    if set(names) == set(OPTIONS):
        return "It takes all [the options](options.md)."
    return f"It takes these [options](options.md): {', '.join(f'`{spelling(n)}`' for n in names)}."


def _docstring(thing):
    text, _, listed = inspect.cleandoc(thing.__doc__ or "").partition("\n\nOptions\n-------\n")
    parts = [
        f"```pycon\n{part}\n```" if part.startswith(">>>") else _plain(part)
        for part in text.split("\n\n")
    ]
    names = re.findall(r"^(\w+) : ", listed, re.MULTILINE)
    return parts + [_options(names, str)] * bool(names)


def _fields(result):
    """A dataclass's fields, each with the comment on its line."""
    source = inspect.getsource(result)
    lines, body = source.splitlines(), ast.parse(source).body[0].body
    rows = [
        [f"`{node.target.id}`", _plain(lines[node.end_lineno - 1].partition("  # ")[2])]
        for node in body
        if isinstance(node, ast.AnnAssign)
    ]
    return _table([f"A field of `{result.__name__}`", "Note"], rows)


def _python():
    yield "# Python reference"
    for name in (name for name in robustgram.__all__ if not name.startswith("_")):
        thing = getattr(robustgram, name)
        yield f"## {name}"
        yield from [_call(name, thing)] if inspect.isfunction(thing) else ()
        yield from _docstring(thing)
        yield from map(_fields, RESULTS.get(name, ()))
        for member, value in inspect.getmembers(thing) if inspect.isclass(thing) else ():
            function = getattr(value, "fget", None) or getattr(value, "func", value)
            if member[0] != "_" and getattr(function, "__module__", "").startswith("robustgram"):
                yield f"### {name}.{member}"
                yield from [_call(member, value)] if inspect.isfunction(value) else ()
                yield from _docstring(function)


def _argument(parameter):
    flags = ", ".join(each for each in parameter.opts if each.startswith("-"))
    return f"`{' '.join(filter(None, [flags, parameter.metavar])) or parameter.name.upper()}`"


def _commands():
    yield "# Command reference"
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        shared = [p.name for p in command.params if p.name in OPTIONS]
        rows = [
            [
                _argument(p),
                _plain(p.help or "") + f" Default: {p.default}." * bool(p.default),
            ]
            for p in command.params
            if p.name not in shared
        ]
        yield from (f"## {name}", _plain(command.help), _table(["Argument", "Meaning"], rows))
        yield from [_options(shared, flag)] if shared else ()


def _all_options():
    yield "# Options"
    for group in dict.fromkeys(option.group for option in OPTIONS.values()):
        rows = [
            [f"`{flag(name)}`", f"`{name}`", _plain(option.describe())]
            for name, option in OPTIONS.items()
            if option.group == group
        ]
        yield from (f"## {group}", _table(["Flag", "In Python", "Meaning"], rows))


def pages():
    """Each generated file's text, under its place in the site."""
    reference = {"python": _python(), "commands": _commands(), "options": _all_options()}
    return {
        "index.md": (ROOT / "README.md").read_text("utf-8").replace("](docs/", "]("),
        "CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8"),
        "CITATION.cff": (ROOT / "CITATION.cff").read_text("utf-8"),
        **{f"reference/{name}.md": "\n\n".join(parts) + "\n" for name, parts in reference.items()},
    }


def on_files(files, config):
    """MkDocs calls this with the files that it found in docs/."""
    from mkdocs.structure.files import File

    for place, text in pages().items():
        files.append(File.generated(config, place, content=text))
    return files
