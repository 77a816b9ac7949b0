"""How fast each format is read, and how peak memory follows a file's size.

    python benchmarks/reading.py [--words N] [FORMAT...]

It needs no data: the text is drawn by Zipf's law. Each file is read in a process of its own.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

_VOCABULARY_SIZE = 50_000
_WORDS_PER_SENTENCE = 20
_SENTENCES_PER_PARAGRAPH = 5
_WORDS_PER_DRAW = 100_000  # so that a large text is never in memory whole
_LETTERS = list("etaoinshrdlucmfwypvbgé")
_CONLLU_TAGS = "NOUN\tNN\tNumber=Sing\t0\tobj\t_\t_"  # the columns after the lemma


def _paragraphs(n_words):
    """Random paragraphs with `n_words` in all. Each is a list of sentences, which list words."""
    random = np.random.default_rng(0)
    ranks = np.arange(1, _VOCABULARY_SIZE + 1)
    word_lengths = 2 + np.log(ranks).astype(int) * 2 // 3  # rarer words are longer
    spellings = ["".join(random.choice(_LETTERS, length)) for length in word_lengths]
    vocabulary = np.array(spellings, object)
    weights = 1 / ranks
    chances = weights / weights.sum()
    for start in range(0, n_words, _WORDS_PER_DRAW):
        n_drawn = min(n_words - start, _WORDS_PER_DRAW)
        n_paragraphs = n_drawn // (_WORDS_PER_SENTENCE * _SENTENCES_PER_PARAGRAPH)
        shape = n_paragraphs, _SENTENCES_PER_PARAGRAPH, _WORDS_PER_SENTENCE
        word_ids = random.choice(_VOCABULARY_SIZE, shape, p=chances)
        yield from vocabulary[word_ids].tolist()


def _as_plain_text(paragraph):
    return "".join(" ".join(sentence) + ".\n" for sentence in paragraph)


def _as_tei(paragraph):
    """A <p>, with a word in italics and a line break in the middle of each sentence."""
    sentences = []
    for words in paragraph:
        before = " ".join(words[:9])
        after = " ".join(words[10:])
        sentences.append(f'{before} <hi rend="i">{words[9]}</hi><lb/>\n{after}.')
    return f"<p>{' '.join(sentences)}</p>\n"


def _as_conllu(paragraph):
    lines = []
    for words in paragraph:
        lines.append(f"# sent_id = 1\n# text = {' '.join(words)}\n")
        for number, word in enumerate(words, 1):
            lines.append(f"{number}\t{word}\t{word}\t{_CONLLU_TAGS}\n")
        lines.append("\n")
    return "".join(lines)


def _as_json_lines(paragraph):
    """A post for each sentence."""
    posts = [{"author": words[0], "score": 1, "body": " ".join(words) + "."} for words in paragraph]
    return "".join(json.dumps(post) + "\n" for post in posts)


class _Format(NamedTuple):
    format_paragraph: Callable
    opening: str = ""  # of the whole file
    closing: str = ""


FORMATS = {  # by the ending of the file's name
    "txt": _Format(_as_plain_text),
    "xml": _Format(_as_tei, "<TEI><teiHeader/><text><body>\n", "</body></text></TEI>\n"),
    "conllu": _Format(_as_conllu),
    "jsonl": _Format(_as_json_lines),
}


def write(path, n_words):
    """Write random text in the format that the path's ending names."""
    file_format = FORMATS[path.suffix.removeprefix(".")]
    with path.open("w", encoding="utf-8") as file:
        file.write(file_format.opening)
        file.writelines(map(file_format.format_paragraph, _paragraphs(n_words)))
        file.write(file_format.closing)


def read(path):
    """Print the tokens, the seconds on the clock and on the processors, and the peak in bytes."""
    from robustgram.corpus.build import build
    from robustgram.options import resolve
    from robustgram.runtime.progress import Progress

    build(["load the kernels"], resolve({"min_count": 1}), Progress(False))
    clock_start = time.perf_counter()
    processor_start = time.process_time()
    n_tokens = build(path, resolve({}), Progress(False)).tokens_read
    clock_seconds = time.perf_counter() - clock_start
    processor_seconds = time.process_time() - processor_start
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit
    print(json.dumps([n_tokens, clock_seconds, processor_seconds, peak_bytes]))


def _measure(folder, ending, n_words):
    """Write a file, read it in a new process, and print its row."""
    path = folder / f"corpus.{ending}"
    write(path, n_words)
    printed = subprocess.check_output([sys.executable, __file__, "--read", path])
    n_tokens, clock_seconds, processor_seconds, peak_bytes = json.loads(printed)
    print(
        f"| {ending} | {n_tokens:,} | {path.stat().st_size / 1e6:.0f} | "
        f"{n_tokens / clock_seconds / 1e6:.2f} | {n_tokens / processor_seconds / 1e6:.2f} | "
        f"{peak_bytes / 1e6:.0f} |",
        flush=True,
    )
    path.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("formats", nargs="*", default=list(FORMATS), help=", ".join(FORMATS))
    parser.add_argument("--words", type=int, default=2_000_000, help="and five times as many")
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.read:
        read(arguments.read)
        return
    print("| Format | Words | File, MB | M words a second | By processor time | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for ending in arguments.formats:
            for n_words in (arguments.words, 5 * arguments.words):
                _measure(Path(folder), ending, n_words)


if __name__ == "__main__":
    main()
