"""Save a corpus as ids, so that it is read only once for many runs."""

import os
from pathlib import Path
from typing import Unpack

from ..corpus.sources import Source
from ..formats import corpus_file, destination, output_kinds
from ..formats.stored import inputs_of
from ..options import READING_OPTIONS, listing_options, resolve
from ..options.keywords import ReadingOptions
from ..runtime.errors import UsageError
from ..runtime.progress import Progress
from .load_corpus import announcing_first_compile, read, split_off_tokenizer


@listing_options(READING_OPTIONS)
def encode(
    corpus: Source,
    path: str | os.PathLike[str],
    *,
    progress: bool | None = None,
    **options: Unpack[ReadingOptions],
) -> None:
    """Read a corpus once, and save it at `path` in a form that opens quickly.

    Give that file to `train`, `tune` or `stability` in place of the texts, to save time if you
    train on a large corpus more than once. `corpus` is as for `train`, and `options` are those that
    say how text is read. The file keeps every word, so give `min_count` and `drop_top` when you
    train.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> robustgram.encode(texts, folder / "texts.corpus")
    >>> len(robustgram.train(folder / "texts.corpus", dim=8))
    10
    """
    for name, value in options.items():
        if name not in READING_OPTIONS and value is not None:
            raise UsageError(
                f"Encoding does not use {name}, since it only reads the texts. Give that option "
                f"when you train. The options for encoding are {', '.join(READING_OPTIONS)}."
            )
    user_options, function = split_off_tokenizer(options)
    reading_options = resolve({**user_options, "min_count": 1})
    display = Progress(progress)
    inputs = [*inputs_of(corpus), *reading_options.files()]
    destination.check(Path(path), output_kinds.CORPUS, inputs)
    with announcing_first_compile(display):
        text = read(corpus, reading_options, display, function)
    # A corpus that was stored already keeps the options that its texts were read with.
    used = reading_options.used() | dict(text.read_with)
    corpus_file.write(Path(path), text, {name: used[name] for name in READING_OPTIONS})
