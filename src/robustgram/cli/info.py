"""The command `info`, which describes a model or a study (a corpus saved with its model)."""

from typing import Any

from ..options import OPTIONS, flag
from ..runtime.errors import counted
from .layout import print_table
from .output import print_json
from .parameters import Json, ModelFile

_MOST_SOURCES = 10  # how many of the files and folders that a study was read from are listed
_MOST_VALUE_LETTERS = 30  # an example of a column's values is cut to this length


def info(model: ModelFile, as_json: Json = False) -> None:
    """Show what a model or a study holds, and the options that made it."""
    from ..formats import study_file
    from ..model.model import load_mapped

    is_study = study_file.is_study(model)
    if is_study:
        from ..analysis.public import Study

        facts = Study(model).info()
    else:
        facts = load_mapped(model, whole=True).info()

    if as_json:
        print_json(facts)
    elif is_study:
        print_table(_study_rows(facts))
    else:
        print_table(_model_rows(facts))


def _model_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    """A label and a value for each fact of `Model.info`, and then for each option with a value."""
    rows = [
        ("words", f"{facts['words']:,}"),
        ("dimensions", f"{facts['dimensions']:,}"),
        ("corpus", facts["corpus"]["name"]),
    ]
    for name, number in facts["corpus"].items():
        if name != "name":
            rows.append((name.replace("_", " "), f"{number:,}"))
    losses = [loss for loss in facts["losses"] if loss is not None]
    if losses:
        rows.append(("loss", f"{losses[0]:.3f} in the first epoch, {losses[-1]:.3f} in the last"))
    if facts.get("deterministic"):
        rows.append(("deterministic", "yes, the seed gives these vectors on any number of threads"))
    elif "deterministic" in facts:
        rows.append(("deterministic", "no"))
    rows.append(("made by", f"robustgram {facts['version']}"))
    rows.append(("", ""))  # a blank line before the options
    for name, value in facts["options"].items():
        if value not in ("", []):
            rows.append((flag(name), str(value)))
    return rows


def _study_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    """A label and a value for each fact of `Study.info`, and each option not at its default."""
    rows = [(name, f"{facts[name]:,}") for name in ("tokens", "words", "documents")]
    for name, column in facts["columns"].items():
        examples = ", ".join(value[:_MOST_VALUE_LETTERS] for value in column["first"])
        rows.append((f"column {name}", f"{counted(column['values'], 'value')}, such as {examples}"))
    rows.append(("written text", "yes" if facts["written_text"] else "no"))

    model_size = f"{facts['model']['words']:,} words in {facts['model']['dimensions']:,} dimensions"
    model_origin = "trained on these texts" if facts["own_model"] else "given"
    rows.append(("model", f"{model_size}, {model_origin}"))
    for source in facts["read_from"][:_MOST_SOURCES]:
        rows.append(("read from", source))
    rows.append(("the texts now", facts["texts"]))
    rows.append(("made by", f"robustgram {facts['version']}"))
    for name, value in facts["options"].items():
        if value not in (OPTIONS[name].default, []):
            rows.append((flag(name), str(value)))
    return rows
