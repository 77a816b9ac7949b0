from ..options import flag
from .output import print_json, print_table
from .parameters import Json, ModelFile

_KINDS = {True: "yes, the seed gives these vectors on any number of threads", False: "no"}


def info(model: ModelFile, as_json: Json = False) -> None:
    """Show a model's size, its corpus and the options that made it."""
    from ..model.model import load_mapped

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
