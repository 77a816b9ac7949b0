"""Write vectors in other tools' formats.

Throughout, `keys` are a model's words, or its integers if it was trained on integers, and `vectors`
(n_words, dim) has a row for each key.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..runtime.arrays import Floats, Key
from ..runtime.errors import RobustgramError, UsageError, counted, warn
from ..text.word_rules import WordRules
from . import destination, model2vec, output_kinds, projector
from .output_kinds import Kind
from .spreadsheet import as_text

FORMATS = "word2vec", "word2vec-binary", "glove", "csv", "projector", "model2vec"
_FORMAT_BY_SUFFIX = {".bin": "word2vec-binary", ".csv": "csv", ".tsv": "projector"}

# What a format cannot hold if spaces part its words: white space, a zero byte, or an empty word.
_UNFIT_IN_WORD = re.compile(r"[\s\0]|^$", re.ASCII)
# A projector's label may hold spaces. It may not be blank, which would shift every later label.
_UNFIT_IN_LABEL = re.compile(r"[\t\n\r\0]|^\s*$")

_NUMBER_FORMAT = b"%.9g"  # nine digits restore a float32 exactly
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel takes UTF-8 for a legacy encoding


def writable_words(
    path: Path, keys: list[Key], unfit: re.Pattern[str] = _UNFIT_IN_WORD
) -> list[str]:
    """The keys as words for the file at `path`, with an underscore for each match of `unfit`.

    The user is warned of any change, and a change that would make two words the same is refused.
    """
    words = [unfit.sub("_", str(key)) for key in keys]
    changes = [(key, word) for key, word in zip(keys, words, strict=True) if str(key) != word]
    if not changes:
        return words
    occurrences = Counter(words)
    for key, word in changes:
        if occurrences[word] > 1:
            raise RobustgramError(
                f"Cannot write {path}: the format cannot hold the word {key!r}, which would be "
                f"written as {word!r}, but that is another word already. Rename one of the two "
                "words in the corpus."
            )
    _, example = changes[0]
    warn(
        f"The format of {path} cannot hold white space in a word, so underscores stand for it in "
        f"{counted(len(changes), 'word')}, such as {example!r}. Use the underscores when you look "
        "those words up in the file."
    )
    return words


def write_lines(path: Path, lines: Iterable[bytes], kind: Kind = output_kinds.VECTORS) -> None:
    """Write lines that already end in newlines, compressed if the suffix asks for that."""
    with destination.writing(path, kind) as file:
        file.writelines(lines)


def _vectors_as_text(vectors: Floats, separator: bytes) -> Iterator[bytes]:
    template = separator.join([_NUMBER_FORMAT] * vectors.shape[1])
    return (template % tuple(vector.tolist()) for vector in vectors)


def _word2vec_lines(words: list[str], vectors: Floats, format: str) -> Iterator[bytes]:
    """The lines of word2vec's text or binary format, or of GloVe's, which has no header."""
    if format != "glove":
        yield b"%d %d\n" % vectors.shape
    encoded_vectors: Iterator[bytes]
    if format == "word2vec-binary":
        encoded_vectors = (vector.astype("<f4").tobytes() for vector in vectors)
    else:
        encoded_vectors = _vectors_as_text(vectors, b" ")
    for word, encoded_vector in zip(words, encoded_vectors, strict=True):
        yield b"%s %s\n" % (word.encode(), encoded_vector)


def _csv_lines(keys: list[Key], vectors: Floats, raw: bool) -> Iterator[bytes]:
    """A header such as `word,d1,d2` and then the rows, made safe for Excel unless `raw`."""
    dimension_names = [b"d%d" % number for number in range(1, vectors.shape[1] + 1)]
    header = b"word,%s\n" % b",".join(dimension_names)
    yield header if raw else _BYTE_ORDER_MARK + header
    for key, numbers in zip(keys, _vectors_as_text(vectors, b","), strict=True):
        buffer = io.StringIO()
        csv.writer(buffer).writerow([key if raw else as_text(key)])  # it quotes the word if need be
        word_cell = buffer.getvalue().removesuffix("\r\n")
        yield b"%s,%s\n" % (word_cell.encode(), numbers)


def _write_projector(path: Path, keys: list[Key], vectors: Floats) -> None:
    """Write the numbers at `path`, and the words in a file beside it."""
    labels = writable_words(path, keys, _UNFIT_IN_LABEL)
    destination.check(path, output_kinds.VECTORS)  # fail before the labels are written
    # Old labels beside new numbers would be read as right. So both files are written before either
    # takes its place.
    with destination.writing(projector.labels_path(path), output_kinds.WORDS) as labels_file:
        labels_file.writelines(f"{label}\n".encode() for label in labels)
        labels_file.flush()
        write_lines(path, (numbers + b"\n" for numbers in _vectors_as_text(vectors, b"\t")))


def write(
    path: Path,
    keys: list[Key],
    vectors: Floats,
    word_rules: WordRules,
    format: str | None,
    raw: bool,
) -> None:
    """Write the vectors in one of `FORMATS`, which by default follows from the path's suffix.

    `word_rules` are for model2vec's tokenizer. `raw` leaves out CSV's guards for spreadsheets.
    """
    if not format:
        format = _FORMAT_BY_SUFFIX.get(destination.content_suffix(path), "word2vec")
    if format not in FORMATS:
        raise UsageError(f"--format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if raw and format != "csv":
        raise UsageError("--raw applies only to CSV files. Give --format csv, or leave out --raw.")
    if format == "model2vec":
        model2vec.write(path, keys, vectors, word_rules)
    elif format == "csv":
        write_lines(path, _csv_lines(keys, vectors, raw))
    elif format == "projector":
        _write_projector(path, keys, vectors)
    else:
        words = writable_words(path, keys)
        write_lines(path, _word2vec_lines(words, vectors, format))
