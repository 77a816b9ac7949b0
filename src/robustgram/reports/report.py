"""Write one self-contained web page, from the template, the style and the scripts in page/.

The user's words and passages enter the page only as JSON, so that none can be taken for markup.
"""

import base64
import datetime
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from .._version import __version__
from ..formats import destination, output_kinds
from ..model.model import Model
from ..model.vectors import vocabulary_of
from ..runtime.arrays import Key
from ..runtime.errors import UnknownWordError
from ..runtime.progress import Progress
from ..runtime.tables import as_dict
from .model_summary import describe_words, encode_vectors
from .page_data import Findings, Preface

MOST_WORDS = 60_000  # that the page can search
MOST_MAPPED = 2000  # words on the page's map
_MOST_NUMBERS = 15_000_000  # in the vectors of all the searchable words together

# The scripts in each folder of page/, in the order in which they are joined into one. The order
# matters only to code that runs as the page loads, which must follow the constants that it reads.
_SCRIPTS = {
    "basics": ("basics", "formatting", "elements", "tables", "late-content"),
    "figures": ("figures", "scales", "series", "legend", "group-chart"),
    "sources": (
        *("vectors", "data", "spelling", "unpacking", "file-source"),
        *("server", "progress", "server-source"),
    ),
    "common": (
        *("naming", "address", "links", "focus", "messages", "quotations", "comparison-terms"),
        *("downloads", "download-csv", "download-svg", "printing"),
        *("header", "word-box", "question-line", "method", "footer"),
    ),
    "word": (
        *("answer", "trace-figure", "trace-table", "trace", "comparison", "frequency"),
        *("collocates", "senses-figure", "senses", "examples", "neighbours", "stability"),
        *("not-found", "word"),
    ),
    "views": (
        *("passages", "ranking-rows", "ranking-filters", "ranking-table", "differences"),
        *("keywords", "concept", "scored-passages", "search"),
        *("map-figure", "map-viewport", "map-controls", "map", "groups", "about"),
    ),
    "workbench": (
        *("status", "saving", "fields", "conditions", "question-form", "sense-editing"),
        *("description", "problems", "documents", "columns", "texts", "lists", "send"),
    ),
    ".": ("page",),
}


@dataclass(frozen=True)
class Page:
    """The page that `report` has written: where it is, and how much it holds."""

    path: str
    bytes: int  # the size of the file
    words: int  # how many words the model has
    searchable: int  # how many of the most frequent words have their vectors on the page
    mapped: int  # how many of the most frequent words are on the map


def write_page(
    model: Model, path: str | os.PathLike[str], preface: Preface, findings: Findings
) -> Page:
    content = render_page(model, preface, findings).encode()

    def save(target: Path) -> None:
        with destination.writing(target, output_kinds.PAGE) as file:
            file.write(content)

    # If `path` cannot be written, this saves the page elsewhere, and raises an error saying where.
    destination.save_somewhere(Path(path), save)
    n_words = _words_that_fit(model, findings)
    return Page(
        path=os.fspath(path),
        bytes=len(content),
        words=len(model),
        searchable=n_words,
        mapped=min(n_words, MOST_MAPPED),
    )


def render_page(
    model: Model, preface: Preface, findings: Findings, progress: Progress | None = None
) -> str:
    """The HTML of the page about a model and what was found with it."""
    n_words = _words_that_fit(model, findings)
    data = as_dict(preface) | as_dict(findings)
    if preface.opening_word is not None:
        data["opening_word"] = _spelling_on_page(preface.opening_word, model, n_words, findings)
    data |= describe_words(model, n_words, MOST_MAPPED, progress)
    return _fill_template(data, encode_vectors(model, n_words), is_live=False)


def render_live_page() -> str:
    """The HTML of the page with no data, which asks the server that it came from."""
    data: dict[str, Any] = as_dict(Findings()) | {"words": [], "places": [], "model": {}}
    return _fill_template(data, vectors="", is_live=True)


def as_json(value: Any) -> str:
    """Compact JSON without a "<", so that no text in it can end the script that it stands in."""
    return json.dumps(value, separators=(",", ":"), default=as_dict).replace("<", "\\u003c")


def _words_that_fit(model: Model, findings: Findings) -> int:
    """How many words get their vectors on the page. A model lists its most frequent words first."""
    most_numbers = _MOST_NUMBERS
    if findings.packed:  # the page also holds results for thousands of words, which need the room
        most_numbers //= 4
    return max(1, min(len(model), MOST_WORDS, most_numbers // model.vector_size))


def _spelling_on_page(word: Key, model: Model, n_words: int, findings: Findings) -> str:
    """How the page spells a word, which must be in a result or among the `n_words` searchable."""
    words_in_results: set[Any] = set(findings.featured)
    for table in [*findings.comparison, *findings.stability, *findings.trace]:
        words_in_results |= {row.get("word") for row in table.rows}
    vocabulary = vocabulary_of(model)
    for spelling in (str(word), vocabulary.word_rules.normalise(str(word))):
        if spelling in words_in_results:
            return spelling

    word_id = vocabulary.find_text(word)
    if word_id is None:
        reason = vocabulary.advice(word)
    elif word_id >= n_words:
        reason = f"The page holds only the model's first {n_words:,} words."
    else:
        return str(vocabulary.keys[word_id])
    raise UnknownWordError(f"{word!r} is not on the page. {reason} Choose another --opening-word.")


def _fill_template(data: Mapping[str, Any], vectors: str, is_live: bool) -> str:
    paths = [f"{folder}/{name}.js" for folder, names in _SCRIPTS.items() for name in names]
    script = '"use strict";\n' + "".join(map(_read_asset, paths))
    # The page's security policy lets only the script with this hash run.
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    stamp = {"version": __version__, "date": datetime.date.today().isoformat(), "live": is_live}
    return _read_asset("page.html").format(
        style=_read_asset("page.css") + _read_asset("workbench/workbench.css"),
        script=script,
        hash=script_hash,
        connect="self" if is_live else "none",
        data=as_json({**data, **stamp}),
        vectors=vectors,
    )


def _read_asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text("utf-8")
