"""Write one self-contained web page. Users' text reaches it only as JSON."""

import base64
import datetime
import hashlib
import json
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from .._version import __version__
from ..formats import destination, output_kinds
from ..model.model import Model, contents_of
from ..model.vectors import vocabulary_of
from ..options import METHODS, OPTIONS, flag
from ..runtime.arrays import Floats, Key, unit
from ..runtime.errors import UnknownWordError
from ..runtime.tables import as_dict
from .projection import faithfulness, project
from .results import Result, Row, without_passages

MOST_WORDS, MOST_NUMBERS, MOST_MAPPED = 60_000, 15_000_000, 2000

_MEASURED = 10_000  # words
# The scripts in page/, in the order in which they are joined into one. The order matters only to
# code that runs as the page loads, which must come after the constants that it reads.
_SCRIPTS = (
    # Elements and figures
    "basics",
    "formatting",
    "elements",
    "tables",
    "figures",
    "scales",
    "series",
    # The data, the address, and what all views use
    "vectors",
    "data",
    "naming",
    "address",
    "links",
    "focus",
    "downloads",
    "download-csv",
    "download-svg",
    # The search, and a word's view
    "spelling",
    "search",
    "not-found",
    "quotations",
    "comparison-terms",
    "answer",
    "trace-figure",
    "trace-table",
    "trace",
    "word-comparison",
    "senses-figure",
    "senses-naming",
    "senses",
    "word-passages",
    "neighbours",
    "stability",
    "word",
    # The other views
    "passages",
    "ranking-rows",
    "ranking-filters",
    "ranking-table",
    "differences",
    "map-figure",
    "map-viewport",
    "map-controls",
    "map",
    "groups",
    "about",
    # What is around every view
    "header",
    "footer",
    "printing",
    # The sources of data, and what only `explore` has
    "file-source",
    "server",
    "server-source",
    "messages",
    "question",
    "overview",
    "send",
    # The start
    "page",
)


@dataclass(frozen=True)
class Page:
    path: str
    bytes: int
    words: int  # of the model
    searchable: int  # the most frequent of them, as are the next
    mapped: int


@dataclass(frozen=True)
class Preface:
    """What the page's author says of it."""

    title: str | None
    description: str | None
    source: str | None
    opening_word: Key | None


@dataclass(frozen=True)
class Grouping:
    """How a corpus was cut into groups, where the page is made straight from it."""

    texts: str
    by: str
    step: float | str | None
    groups: list[Row]  # each has `group`, `span`, `documents` and `tokens`
    controls: list[str]
    cluster: str | None
    own_model: bool  # the vectors were trained on these texts
    picked_against: bool  # each word is traced against a neighbour from each side
    drift: str = "remove"
    ordered: bool = False  # the groups are numbers or dates
    least: int = 5  # uses that a word needs on each side


@dataclass(frozen=True)
class Findings:
    comparison: list[Result] = field(default_factory=list)  # one at most
    stability: list[Result] = field(default_factory=list)
    trace: list[Result] = field(default_factory=list)
    concordance: list[Result] = field(default_factory=list)
    grouping: Grouping | None = None
    kinds: Mapping[str, Any] = field(default_factory=dict)  # of each word that has them
    packed: Mapping[str, Any] | None = None  # the other words' traces and passages


def without_quotations(findings: Findings) -> Findings:
    comparison = list(map(without_passages, findings.comparison))
    return replace(
        findings, comparison=comparison, trace=list(map(without_passages, findings.trace))
    )


def name_texts(corpus: str, where: Sequence[str]) -> str:
    """A name for the documents of a corpus that some conditions pick, without its folders."""
    return (Path(corpus).name or corpus) + f" ({', '.join(where)})" * bool(where)


def _options(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The flags that trained a model. Files lose their folders, which may name their owner."""

    def shown(name: str, value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(value)
        return Path(value).name if name in OPTIONS and OPTIONS[name].file else str(value)

    return [(flag(n), shown(n, v)) for n, v in options.items() if v not in ("", [])]


def _yardsticks(vectors: Floats) -> list[float]:
    """The cosine that 19 in 20 random pairs stay under, and that of a typical nearest neighbour."""
    units = unit(np.array(vectors[:_MEASURED]))
    drawn = np.arange(0, len(units), 1 + len(units) // 200)
    cosines = units[drawn] @ units.T
    cosines[np.arange(len(drawn)), drawn] = -1
    return [
        round(float(x), 2) for x in (np.quantile(cosines, 0.95), np.median(cosines.max(axis=1)))
    ]


def about(model: Model) -> dict[str, Any]:
    info = model.info()
    corpus, options = info["corpus"], info["options"]
    return {
        "texts": name_texts(corpus["name"], options.get("where", [])),
        "method": METHODS.get(options.get("method", "")),
        "tokens": corpus.get("tokens"),
        "documents": corpus.get("documents"),
        "least": options.get("min_count"),
        "dropped": options.get("drop_top"),
        "spelling": bool(options.get("spelling")),
        "yardsticks": _yardsticks(model.vectors),
        "total": len(model),
        "dim": model.vector_size,
        "losses": [
            loss if loss is not None and math.isfinite(loss) else None for loss in model.history
        ],
        "options": _options(options),
    }


def _opening(word: Key | None, model: Model, size: int, findings: Findings) -> str | None:
    """The opening word as the page spells it."""
    if word is None:
        return None
    results = [*findings.comparison, *findings.stability, *findings.trace]
    named, vocabulary = {row.get("word") for r in results for row in r.rows}, vocabulary_of(model)
    for spelling in (str(word), vocabulary.word_rules.normalise(str(word))):
        if spelling in named:
            return spelling
    if (row := vocabulary.find_text(word)) is not None and row < size:
        return str(vocabulary.keys[row])
    why = vocabulary.advice(word) if row is None else f"It has only the first {size:,} words."
    raise UnknownWordError(f"{word!r} is not on the page. {why} Choose another --opening-word.")


def _asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text("utf-8")


def as_json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=as_dict).replace("<", "\\u003c")


def model_data(model: Model, size: int) -> tuple[dict[str, Any], str]:
    """What the page shows of a model's first words, and their vectors as bytes in Base64."""
    vectors, counts = model.vectors[:size], contents_of(model).counts[:size]
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-30)
    places = project(vectors[:MOST_MAPPED])
    data = {
        "model": about(model),
        "words": [str(key) for key in model.index_to_key[:size]],
        "counts": counts.tolist() if counts.any() else None,
        "places": np.rint(places * 10_000).astype(int).ravel().tolist(),
        "faithfulness": faithfulness(vectors[:MOST_MAPPED], places),
    }
    return data, base64.b64encode(np.rint(127 * vectors / largest).astype("b").tobytes()).decode()


def _rendered(data: Mapping[str, Any], vectors: str, live: bool) -> str:
    script = '"use strict";\n' + "".join(_asset(f"{name}.js") for name in _SCRIPTS)
    made = {"version": __version__, "date": datetime.date.today().isoformat(), "live": live}
    parts = {
        "style": _asset("page.css"),
        "script": script,
        "hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "connect": "self" if live else "none",
        "data": as_json({**data, **made}),
        "vectors": vectors,
    }
    return _asset("page.html").format_map(parts)


def live_page() -> str:
    """The page with no data, which asks the server that it came from."""
    return _rendered(as_dict(Findings()) | {"words": [], "places": [], "model": {}}, "", True)


def page_of(model: Model, preface: Preface, findings: Findings) -> tuple[str, int]:
    """The page about a model and what was found with it, and the number of its words."""
    numbers = MOST_NUMBERS // (4 if findings.packed else 1)  # those need the room more
    size = max(1, min(len(model), MOST_WORDS, numbers // model.vector_size))
    opening = {"opening_word": _opening(preface.opening_word, model, size, findings)}
    data, vectors = model_data(model, size)
    return _rendered(as_dict(preface) | as_dict(findings) | opening | data, vectors, False), size


def write_page(
    model: Model, path: str | os.PathLike[str], preface: Preface, findings: Findings
) -> Page:
    text, size = page_of(model, preface, findings)

    def save(place: Path) -> None:
        with destination.writing(place, output_kinds.PAGE) as file:
            file.write(text.encode())

    destination.save_somewhere(Path(path), save)
    return Page(os.fspath(path), len(text.encode()), len(model), size, min(size, MOST_MAPPED))
