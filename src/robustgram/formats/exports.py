"""Write vectors in other tools' formats."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..runtime.arrays import Floats, Key
from ..runtime.errors import RobustgramError, UsageError, counted, warn
from ..text.word_rules import WordRules
from . import destination, model2vec, output_kinds
from .output_kinds import Kind
from .spreadsheet import as_text

FORMATS = "word2vec", "word2vec-binary", "glove", "csv", "projector", "model2vec"
_BY_SUFFIX = {".bin": "word2vec-binary", ".csv": "csv", ".tsv": "projector"}
SPACES = re.compile(r"[\s\0]|^$", re.ASCII)
_LABEL_BREAKS = re.compile(r"[\t\n\r\0]|^\s*$")  # a blank label would shift every later one


def fitted(path: Path, keys: list[Key], unfit: re.Pattern[str] = SPACES) -> list[str]:
    """The keys, with an underscore for what would end a word in this format."""
    words = [unfit.sub("_", str(key)) for key in keys]
    changed = [(key, word) for key, word in zip(keys, words, strict=True) if str(key) != word]
    uses = Counter(words)
    for key, word in changed:
        if uses[word] > 1:
            raise RobustgramError(
                f"Cannot write {path}: the format cannot hold {key!r}, and {word!r} is another "
                "word already. Rename one of them in the corpus."
            )
    if changed:
        warn(
            f"{path} cannot hold white space in a word, so underscores stand for it in "
            f"{counted(len(changed), 'word')}, such as {changed[0][1]!r}."
        )
    return words


def _numbers(vectors: Floats, separator: bytes) -> Iterator[bytes]:
    layout = separator.join([b"%.9g"] * vectors.shape[1])  # nine digits restore a float32 exactly
    return (layout % tuple(row.tolist()) for row in vectors)


def _word2vec(words: list[str], vectors: Floats, format: str) -> Iterator[bytes]:
    if format != "glove":
        yield b"%d %d\n" % vectors.shape
    binary = (row.astype("<f4").tobytes() for row in vectors)
    rows = binary if format == "word2vec-binary" else _numbers(vectors, b" ")
    yield from (b"%s %s\n" % (word.encode(), row) for word, row in zip(words, rows, strict=True))


def _csv(keys: list[Key], vectors: Floats, raw: bool) -> Iterator[bytes]:
    mark = b"" if raw else b"\xef\xbb\xbf"  # without it, Excel takes UTF-8 for a legacy encoding
    yield mark + b"word,%s\n" % b",".join(b"d%d" % (d + 1) for d in range(vectors.shape[1]))
    for key, row in zip(keys, _numbers(vectors, b","), strict=True):
        csv.writer(cell := io.StringIO()).writerow([key if raw else as_text(key)])
        yield b"%s,%s\n" % (cell.getvalue().removesuffix("\r\n").encode(), row)


def labels_path(path: Path) -> Path:
    """Where the projector's labels go."""
    return path.with_name(f"{path.stem}_metadata.tsv")


def write_lines(path: Path, lines: Iterable[bytes], kind: Kind = output_kinds.VECTORS) -> None:
    with destination.writing(path, kind) as file:
        file.writelines(lines)


def write(
    path: Path,
    keys: list[Key],
    vectors: Floats,
    word_rules: WordRules,
    format: str | None,
    raw: bool,
) -> None:
    format = format or _BY_SUFFIX.get(destination.inner_suffix(path), "word2vec")
    if format not in FORMATS:
        raise UsageError(f"--format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if raw and format != "csv":
        raise UsageError("--raw goes with --format csv.")
    if format == "model2vec":
        model2vec.write(path, keys, vectors, word_rules)
    elif format == "csv":
        write_lines(path, _csv(keys, vectors, raw))
    elif format == "projector":
        labels = fitted(path, keys, _LABEL_BREAKS)
        destination.check(path, output_kinds.VECTORS)
        # Old labels beside new numbers would be read as right, so both are written first.
        with destination.writing(labels_path(path), output_kinds.WORDS) as file:
            file.writelines(f"{label}\n".encode() for label in labels)
            file.flush()
            write_lines(path, (row + b"\n" for row in _numbers(vectors, b"\t")))
    else:
        write_lines(path, _word2vec(fitted(path, keys), vectors, format))
