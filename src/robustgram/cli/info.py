from pathlib import Path

from ..options import OPTIONS, flag
from ..runtime.errors import counted
from .output import print_json, print_table
from .parameters import Json, ModelFile

_KINDS = {True: "yes, the seed gives these vectors on any number of threads", False: "no"}


def _show_study(path: Path, as_json: bool) -> None:
    from ..analysis.public import Study

    facts = Study(path).info()
    if as_json:
        print_json(facts)
        return
    model, origin = facts["model"], "trained on these texts" if facts["own_model"] else "given"
    rows = [(name, f"{facts[name]:,}") for name in ("tokens", "words", "documents")]
    for name, own in facts["columns"].items():
        first = ", ".join(cell[:30] for cell in own["first"])
        rows.append((f"column {name}", f"{counted(own['values'], 'value')}, such as {first}"))
    rows += [
        ("written text", "yes" if facts["written_text"] else "no"),
        ("model", f"{model['words']:,} words in {model['dimensions']:,} dimensions, {origin}"),
        *(("read from", root) for root in facts["read_from"][:10]),
        ("the texts now", facts["texts"]),
        ("made by", f"robustgram {facts['version']}"),
    ]
    given = facts["options"].items()
    print_table(rows + [(flag(n), str(v)) for n, v in given if v not in (OPTIONS[n].default, [])])


def info(model: ModelFile, as_json: Json = False) -> None:
    """Show what a model or a study holds, and the options that made it."""
    from ..formats import study_file
    from ..model.model import load_mapped

    if study_file.is_one(model):
        _show_study(model, as_json)
        return
    facts = load_mapped(model, whole=True).info()
    if as_json:
        print_json(facts)
        return
    corpus = dict(facts["corpus"])
    losses = [f"{loss:.3f}" for loss in facts["losses"] if loss is not None]
    rows = [
        ("words", f"{facts['words']:,}"),
        ("dimensions", f"{facts['dimensions']:,}"),
        ("corpus", corpus.pop("name")),
        *((name.replace("_", " "), f"{number:,}") for name, number in corpus.items()),
        *(
            [("loss", f"{losses[0]} in the first epoch, {losses[-1]} in the last")]
            if losses
            else []
        ),
        *([("deterministic", _KINDS[facts["deterministic"]])] if "deterministic" in facts else []),
        ("made by", f"robustgram {facts['version']}"),
        ("", ""),
        *(
            (flag(name), str(value))
            for name, value in facts["options"].items()
            if value not in ("", [])
        ),
    ]
    print_table(rows)
