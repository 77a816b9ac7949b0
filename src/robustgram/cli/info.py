"""The command `info`, which describes a model or a study (a corpus saved with its model)."""

from typing import Any

from ..options import OPTIONS, flag
from .columns import column_rows
from .layout import print_footnotes, print_table
from .output import print_json
from .parameters import Json, ModelFile

_MOST_SOURCES = 10  # how many of the files and folders that a study was read from are listed

_MODEL_SIZE = (
    "Words are the different words that have a vector, and dimensions are the numbers in each "
    "vector."
)
_TRAINING_TEXT = (
    "Tokens are the running words of the corpus. The tokens in vocabulary are the uses of words "
    "that have a vector. The flags are the options that the model was trained with."
)
_LOSS = (
    "The loss is the model's error in training, and should fall from the first epoch to the last. "
    "An epoch is one pass through the corpus."
)
_STUDY_NOTES = (
    "Tokens are the running words of the texts, and words are the different words among them.",
    "The model has fewer words, since a word needs a few uses outside repeated text to be learnt.",
    "A column is a fact that is recorded for each document. You can give its name to --by.",
    'The row "written text" says whether passages keep their capitals and punctuation.',
    'The row "the texts now" says whether the original files are still as they were when the study '
    "was made.",
)


def info(model: ModelFile, as_json: Json = False) -> None:
    """Describe a model or a study: what it holds, and the options that it was made with."""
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
        print()
        print_footnotes(*_STUDY_NOTES)
    else:
        print_table(_model_rows(facts))
        print()
        print_footnotes(*_model_notes(facts))


def _model_notes(facts: dict[str, Any]) -> list[str]:
    """The footnotes for the rows that this model has. Another tool's vectors have few rows."""
    notes = [_MODEL_SIZE]
    if facts["options"]:
        notes.append(_TRAINING_TEXT)
    if any(loss is not None for loss in facts["losses"]):
        notes.append(_LOSS)
    return notes


def _lemma_rows(lemmas: dict[str, Any] | None) -> list[tuple[str, str]]:
    """A row that names the versions of the library that gave the lemmas, if there are any."""
    if not lemmas:
        return []
    return [("lemmas by", f"simplemma {', '.join(lemmas['simplemma'])}")]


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
    rows += _lemma_rows((facts["tokenizer"] or {}).get("lemmas"))
    rows.append(("", ""))  # a blank line before the options
    for name, value in facts["options"].items():
        if value not in ("", []):
            rows.append((flag(name), str(value)))
    return rows


def _study_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    """A label and a value for each fact of `Study.info`, and each option not at its default."""
    rows = [(name, f"{facts[name]:,}") for name in ("tokens", "words", "documents")]
    rows += column_rows(facts["columns"])
    rows.append(("written text", "yes" if facts["written_text"] else "no"))

    model_size = f"{facts['model']['words']:,} words in {facts['model']['dimensions']:,} dimensions"
    model_origin = "trained on these texts" if facts["own_model"] else "given"
    rows.append(("model", f"{model_size}, {model_origin}"))
    for source in facts["read_from"][:_MOST_SOURCES]:
        rows.append(("read from", source))
    rows.append(("the texts now", facts["texts"]))
    rows.append(("made by", f"robustgram {facts['version']}"))
    rows += _lemma_rows(facts.get("lemmas"))
    for name, value in facts["options"].items():
        if value not in (OPTIONS[name].default, []):
            rows.append((flag(name), str(value)))
    return rows
