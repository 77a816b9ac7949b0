"""What the last release's user docs show still works, or has a step in the changelog."""

import inspect
import json
import re
import runpy
from functools import reduce
from pathlib import Path

import pytest
import typer

import robustgram
from robustgram.cli.app import app
from robustgram.options import OPTIONS, flag

HERE = Path(__file__).parent
TOOL = runpy.run_path(str(HERE / "make_documented.py"))
DOCUMENTED = json.loads((HERE / "documented.json").read_text("utf-8"))
CHANGELOG = (HERE.parents[1] / "CHANGELOG.md").read_text("utf-8")
# The first column of the changelog's table of upgrade steps.
OLD_USES = " ".join(re.findall(r"(?m)^\| (`.*?) \|", CHANGELOG))


def has_upgrade_step(spelling):
    return bool(re.search(rf"(?<![\w-]){re.escape(spelling)}(?![\w-])", OLD_USES))


@pytest.mark.parametrize("name", DOCUMENTED["names"])
def test_each_name_takes_its_arguments_with_their_defaults(name):
    found = reduce(getattr, name.split("."), robustgram)
    now = inspect.signature(found).parameters if inspect.isfunction(found) else {}
    for argument, (position, default) in DOCUMENTED["names"][name].items():
        if re.search(rf"`{name}\([^`]*\b{argument}=", OLD_USES):
            continue
        assert position is None or list(now).index(argument) == position
        assert default is None or TOOL["default_of"](now[argument]) == default
    required = {n for n, p in now.items() if p.default is p.empty and "VAR" not in p.kind.name}
    assert required <= {"self", *DOCUMENTED["names"][name]}


@pytest.mark.parametrize(("name", "default"), DOCUMENTED["options"].items())
def test_each_option_has_its_default(name, default):
    assert has_upgrade_step(flag(name)) or repr(OPTIONS[name].default) == default


@pytest.mark.parametrize(("name", "flags"), DOCUMENTED["commands"].items())
def test_each_command_has_its_flags(name, flags):
    parameters = typer.main.get_command(app).commands[name].params
    now = {spelling for each in parameters for spelling in each.opts + each.secondary_opts}
    assert [old for old in flags if old not in now and not has_upgrade_step(old)] == []


@pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")
def test_each_result_has_its_fields(tmp_path):
    results = TOOL["results"](tmp_path)
    for name, fields in DOCUMENTED["results"].items():
        assert [field for field in fields if not hasattr(results[name], field)] == []
