"""One self-contained web page about a model. Users' text reaches it only as JSON."""

import base64
import json
import os
from dataclasses import dataclass, is_dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ..formats import destination
from ..model.model import Model, contents_of, load
from ..options import METHODS, flag
from ..runtime.errors import RobustgramError, UsageError
from ..runtime.tables import Tabular
from ..text.files import read_text
from .projection import project

MOST_WORDS, MOST_NUMBERS, MOST_MAPPED, MOST_ROWS = 60_000, 15_000_000, 2000, 5000

_NUMBER = int, float, type(None)
_COLUMNS: dict[str, dict[str, Any]] = {
    "stability": {
        **dict.fromkeys(["word", "neighbour", "kind"], (str, int, type(None))),
        **dict.fromkeys(["appeared", "existed", "runs", "similarity", "low", "high"], _NUMBER),
    },
    "compare": {
        **dict.fromkeys(["word", "a", "b"], (str, int)),
        **dict.fromkeys(["change", "q", "significant", "count_a", "count_b"], _NUMBER),
        **dict.fromkeys(["neighbours_a", "neighbours_b"], list),
    },
}


@dataclass(frozen=True)
class Page:
    path: str
    bytes: int
    words: int  # of the model
    searchable: int  # the most frequent of them, as are the next
    mapped: int


def _rows(given: Any, command: str) -> list[dict[str, Any]]:
    """The rows that the page shows of a command's JSON file, or of its function's result."""
    name, rows = "What was given", given
    if isinstance(given, str | os.PathLike):
        try:
            name, rows = str(given), json.loads("".join(read_text(Path(given))))
        except (ValueError, RecursionError):
            name, rows = str(given), None
    elif isinstance(given, Tabular):
        rows = given.to_dicts()
    elif isinstance(given, list):
        rows = [vars(row) if is_dataclass(row) else row for row in given]
    columns = _COLUMNS[command]

    def fits(row: Any) -> bool:
        return isinstance(row, dict) and all(
            isinstance(row.get(n, ...), columns[n]) for n in columns
        )

    if not (isinstance(rows, list) and rows and all(map(fits, rows))):
        raise RobustgramError(
            f"{name} is not a result of {command}. Make one with: robustgram {command} ... --json"
            " > FILE.json"
        )
    return [{name: _plain(row[name]) for name in columns} for row in rows]


def _plain(value: Any) -> Any:
    """A value that is safe in the page: JavaScript rounds long integers, and JSON has no NaN."""
    if isinstance(value, list):
        return [str(word) for word in value]
    if isinstance(value, float):
        return float(f"{value:.3g}") if np.isfinite(value) else None
    return str(value) if isinstance(value, int) and abs(value) > 2**53 else value


def _facts(model: Model) -> dict[str, list[tuple[str, str]]]:
    info = model.info()
    corpus = {name.replace("_", " "): value for name, value in info["corpus"].items()}
    corpus |= {"words": len(model), "dimensions": model.vector_size}
    corpus["made by"] = f"robustgram {info['version']}" if info["options"] else "another tool"
    options = {
        flag(name): value for name, value in info["options"].items() if value not in ("", [])
    }
    return {
        "corpus": [(name, f"{v:,}" if isinstance(v, int) else v) for name, v in corpus.items()],
        "options": [
            (n, ", ".join(v) if isinstance(v, list) else str(v)) for n, v in options.items()
        ],
    }


def report(
    model: Model | str | os.PathLike[str],
    path: str | os.PathLike[str],
    *,
    stability: Any = None,
    comparison: Any = None,
) -> Page:
    """Write a page with search, a map, the loss, and the corpus and options. It works offline.

    `stability` and `comparison` are the results of those functions, or their commands' JSON files.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> robustgram.report(model, folder / "page.html").searchable
    10
    """
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A page's name must end in .html, and {path} does not.")
    named = [Path(f) for f in (model, stability, comparison) if isinstance(f, str | os.PathLike)]
    destination.check(Path(path), named)
    results = {"stability": stability, "compare": comparison}
    tables = {name: _rows(given, name) for name, given in results.items() if given is not None}
    whole = model if isinstance(model, Model) else load(model, mmap=True)

    size = max(1, min(len(whole), MOST_WORDS, MOST_NUMBERS // whole.vector_size))
    vectors, counts = whole.vectors[:size], contents_of(whole).counts[:size]
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-30)
    places = project(vectors[:MOST_MAPPED])
    data = {
        "title": Path(contents_of(whole).record["corpus"]["name"]).name,
        "method": METHODS.get(whole.options.get("method", ""), "Imported"),
        "total": len(whole),
        "dim": whole.vector_size,
        "words": [str(key) for key in whole.index_to_key[:size]],
        "counts": counts.tolist() if counts.any() else None,
        "places": np.rint(places * 10_000).astype(int).ravel().tolist(),
        "losses": whole.history,
        **_facts(whole),
        **{name: {"rows": rows[:MOST_ROWS], "total": len(rows)} for name, rows in tables.items()},
    }
    parts = {
        "style": _asset("page.css"),
        "script": _asset("map.js") + _asset("page.js"),
        "data": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        "vectors": base64.b64encode(
            np.rint(127 * vectors / largest).astype(np.int8).tobytes()
        ).decode(),
    }
    content = _asset("page.html").format_map(parts).encode()
    with destination.writing(Path(path)) as file:
        file.write(content)
    return Page(os.fspath(path), len(content), len(whole), size, len(places))


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
