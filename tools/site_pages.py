"""Write the site's pages that are not in docs/: the README as its home, and the reference."""

import ast
import inspect
import re
from html import escape
from pathlib import Path

import typer

import robustgram
from robustgram.analysis.results.collocates import Collocate, CollocateChange, Collocates
from robustgram.analysis.results.comparison import Change, Comparison
from robustgram.analysis.results.frequencies import Frequency
from robustgram.analysis.results.keywords import Keyword, Keywords
from robustgram.analysis.results.matches import Match
from robustgram.analysis.results.passages import Passage, Use
from robustgram.analysis.results.regression import Estimate, Regression
from robustgram.analysis.results.scores import Agreement, Difference, GroupScore, Pole, Scores, Seed
from robustgram.analysis.results.stability import Neighbour
from robustgram.analysis.results.trace import Point
from robustgram.cli.app import app
from robustgram.options import OPTIONS, flag
from robustgram.reports.report import Page

ROOT = Path(__file__).parents[1]
# The classes of results whose fields the reference lists, under the public name that gives them.
RESULTS = {
    "Study": [Use],
    "collocates": [Collocates, Collocate, CollocateChange],
    "compare": [Comparison, Change],
    "concordance": [Passage],
    "frequency": [Frequency],
    "keywords": [Keywords, Keyword],
    "regress": [Regression, Estimate],
    "report": [Page],
    "score": [Scores, GroupScore, Difference, Pole, Seed, Agreement],
    "search": [Match],
    "stability": [Neighbour],
    "trace": [Point],
}

# Code between backticks, such as `model.save`.
INLINE_CODE = re.compile(r"(`[^`]*`)")
# A character that Markdown would take for emphasis, a table's border or a link: * | _ [
MARKDOWN_MARK = re.compile(r"([*|_\[])")
# The list of options that `listing_options` adds to a docstring starts with this heading.
OPTIONS_HEADING = "\n\nOptions\n-------\n"
# The name in an entry of that list, such as "dim" in "dim : int".
OPTION_ENTRY = re.compile(r"^(\w+) : ", re.MULTILINE)


def on_files(files, config):
    """MkDocs calls this with the files that it found in docs/."""
    from mkdocs.structure.files import File

    for path, text in pages().items():
        files.append(File.generated(config, path, content=text))
    return files


def pages():
    """Each generated file's text, under its path in the site."""
    return {
        "index.md": (ROOT / "README.md").read_text("utf-8").replace("](docs/", "]("),
        "CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8"),
        "CITATION.cff": (ROOT / "CITATION.cff").read_text("utf-8"),
        "reference/all-functions.md": _join_blocks(_python_reference()),
        "reference/all-flags.md": _join_blocks(_command_reference()),
        "reference/options.md": _join_blocks(_option_reference()),
    }


def _join_blocks(blocks):
    """A page from its blocks of Markdown, each a heading, a paragraph, a table or some code."""
    return "\n\n".join(blocks) + "\n"


def _python_reference():
    """The blocks that describe each public function and class."""
    yield "# Every function and class"
    for name in robustgram.__all__:
        if name.startswith("_"):
            continue
        public_object = getattr(robustgram, name)
        yield f"## {name}"
        if inspect.isfunction(public_object):
            yield _signature(name, public_object)
        yield from _docstring_blocks(public_object)
        for result_class in RESULTS.get(name, ()):
            yield _table_of_fields(result_class)
        if inspect.isclass(public_object):
            yield from _member_blocks(name, public_object)


def _member_blocks(class_name, public_class):
    """The blocks that describe a class's public methods and properties, if they are our own."""
    for name, member in inspect.getmembers(public_class):
        if name.startswith("_"):
            continue
        function = _function_behind(member)
        if not getattr(function, "__module__", "").startswith("robustgram"):
            continue
        yield f"### {class_name}.{name}"
        if inspect.isfunction(member):
            yield _signature(name, member)
        yield from _docstring_blocks(function)


def _function_behind(member):
    """The function of a property or a cached property. Any other member stands for itself."""
    if isinstance(member, property):
        return member.fget
    return getattr(member, "func", member)


def _signature(name, function):
    """How a function is called, without its types, and without the options that it lists."""
    _, option_names = _split_docstring(function)
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self" and parameter.name not in option_names
    ]
    return f"`{name}{inspect.Signature(parameters)}`"


def _split_docstring(documented):
    """A docstring's own text, and the names in the list of options at its end."""
    text, _, option_list = inspect.cleandoc(documented.__doc__ or "").partition(OPTIONS_HEADING)
    return text, OPTION_ENTRY.findall(option_list)


def _docstring_blocks(documented):
    """A docstring's paragraphs and examples, with a link in place of its list of options."""
    text, option_names = _split_docstring(documented)
    for paragraph in text.split("\n\n"):
        if paragraph.startswith(">>>"):
            yield f"```pycon\n{paragraph}\n```"
        else:
            yield _escape_markdown(paragraph)
    if option_names:
        yield _link_to_options(option_names, spell=str)


def _table_of_fields(result_class):
    """A table of a dataclass's fields, each with the comment at the end of its line."""
    source = inspect.getsource(result_class)
    lines = source.splitlines()
    class_definition = ast.parse(source).body[0]
    rows = []
    for statement in class_definition.body:
        if isinstance(statement, ast.AnnAssign):
            _, _, comment = lines[statement.end_lineno - 1].partition("  # ")
            rows.append([f"`{statement.target.id}`", _escape_markdown(comment)])
    return _table([f"A field of `{result_class.__name__}`", "Note"], rows)


def _command_reference():
    """The blocks that describe each command. The options that commands share are only linked."""
    yield "# Every command's flags"
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        option_names = []
        rows = []
        for parameter in command.params:
            if parameter.name in OPTIONS:
                option_names.append(parameter.name)
            else:
                rows.append([_usage(parameter), _meaning(parameter)])
        yield f"## {name}"
        yield _escape_markdown(command.help)
        yield _table(["Argument", "Meaning"], rows)
        if option_names:
            yield _link_to_options(option_names, spell=flag)


def _usage(parameter):
    """How an argument or a flag is typed, such as `--output, -o FILE`."""
    flags = ", ".join(spelling for spelling in parameter.opts if spelling.startswith("-"))
    parts = [part for part in (flags, parameter.metavar) if part]
    usage = " ".join(parts) if parts else parameter.name.upper()
    return f"`{usage}`"


def _meaning(parameter):
    meaning = _escape_markdown(parameter.help or "")
    if parameter.default:
        meaning += f" Default: {parameter.default}."
    return meaning


def _option_reference():
    """A heading and a table for each group of options."""
    yield "# Options"
    rows_by_group = {}
    for name, option in OPTIONS.items():
        row = [f"`{flag(name)}`", f"`{name}`", _escape_markdown(option.describe())]
        rows_by_group.setdefault(option.group, []).append(row)
    for group, rows in rows_by_group.items():
        yield f"## {group}"
        yield _table(["Flag", "In Python", "Meaning"], rows)


def _link_to_options(names, spell):
    """A sentence that names the options. `spell` writes a name as a flag or as a keyword."""
    if set(names) == set(OPTIONS):
        return "It takes all [the options](options.md)."
    listed = ", ".join(f"`{spell(name)}`" for name in names)
    return f"It takes these [options](options.md): {listed}."


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escape_markdown(text):
    """Text in which Markdown finds no marks, except for the code between backticks."""
    parts = INLINE_CODE.split(text)  # prose and code by turns
    for index in range(0, len(parts), 2):
        parts[index] = MARKDOWN_MARK.sub(r"\\\1", escape(parts[index], quote=False))
    return "".join(parts)
