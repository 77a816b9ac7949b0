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
from pathlib import Path

import numpy as np

TYPES, SENTENCE, PARAGRAPH = 50_000, 20, 5  # words, words in a sentence, and sentences in that


def paragraphs(words):
    random = np.random.default_rng(0)
    letters, shares = list("etaoinshrdlucmfwypvbgé"), 1 / np.arange(1, TYPES + 1)
    sizes = 2 + np.log(np.arange(1, TYPES + 1)).astype(int) * 2 // 3
    vocabulary = np.array(["".join(random.choice(letters, size)) for size in sizes], object)
    for start in range(0, words, 100_000):
        shape = min(words - start, 100_000) // (SENTENCE * PARAGRAPH), PARAGRAPH, SENTENCE
        yield from vocabulary[random.choice(TYPES, shape, p=shares / shares.sum())].tolist()


def plain(paragraph):
    return "".join(" ".join(sentence) + ".\n" for sentence in paragraph)


def tei(paragraph):
    marked = (
        f'{" ".join(s[:9])} <hi rend="i">{s[9]}</hi><lb/>\n{" ".join(s[10:])}.' for s in paragraph
    )
    return f"<p>{' '.join(marked)}</p>\n"


def conllu(paragraph):
    def rows(sentence):
        tags = "NOUN\tNN\tNumber=Sing\t0\tobj\t_\t_"
        return "".join(f"{n}\t{word}\t{word}\t{tags}\n" for n, word in enumerate(sentence, 1))

    return "".join(f"# sent_id = 1\n# text = {' '.join(s)}\n{rows(s)}\n" for s in paragraph)


def jsonl(paragraph):
    posts = ({"author": s[0], "score": 1, "body": " ".join(s) + "."} for s in paragraph)
    return "".join(json.dumps(post) + "\n" for post in posts)


FORMATS = {
    "txt": ("", plain, ""),
    "xml": ("<TEI><teiHeader/><text><body>\n", tei, "</body></text></TEI>\n"),
    "conllu": ("", conllu, ""),
    "jsonl": ("", jsonl, ""),
}


def write(path, words):
    opening, spelt, closing = FORMATS[path.suffix[1:]]
    with path.open("w", encoding="utf-8") as file:
        file.write(opening)
        file.writelines(map(spelt, paragraphs(words)))
        file.write(closing)


def read(path):
    """Print the tokens, the seconds on the clock and on the processors, and the peak in bytes."""
    from robustgram.corpus.build import build
    from robustgram.options import resolve
    from robustgram.runtime.progress import Progress

    build(["load the kernels"], resolve({"min_count": 1}), Progress(False))
    clock, processors = time.perf_counter(), time.process_time()
    tokens = build(path, resolve({}), Progress(False)).tokens_read
    seconds = time.perf_counter() - clock, time.process_time() - processors
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps([tokens, *seconds, peak * (1 if sys.platform == "darwin" else 1024)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("formats", nargs="*", default=[*FORMATS], help=", ".join(FORMATS))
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
            for words in (arguments.words, 5 * arguments.words):
                write(path := Path(folder) / f"corpus.{ending}", words)
                printed = subprocess.check_output([sys.executable, __file__, "--read", path])
                tokens, clock, processors, peak = json.loads(printed)
                print(
                    f"| {ending} | {tokens:,} | {path.stat().st_size / 1e6:.0f} | "
                    f"{tokens / clock / 1e6:.2f} | {tokens / processors / 1e6:.2f} | "
                    f"{peak / 1e6:.0f} |",
                    flush=True,
                )
                path.unlink()


if __name__ == "__main__":
    main()
