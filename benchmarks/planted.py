"""Real text in which the truth is known.

If articles are assigned to groups at random, no word truly differs between the groups. If two words
are then swapped in one group, exactly those words do. The texts are Wikipedia's articles, and the
demo's State of the Union messages.
"""

import csv
import lzma
import re
from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np
from harness import ROBUSTGRAM, run_timed

import robustgram

_N_FUNCTION_WORDS = 50  # so many of the most frequent words are never picked
_NOT_WORDS = re.compile(r"[^\w\n]+")  # punctuation and spaces within a line, such as ", "


class Messages(NamedTuple):
    """The demo's messages, in the order of their years."""

    texts: list[str]  # in lower case, and without punctuation
    years: np.ndarray  # (n_messages,)
    speakers: np.ndarray  # (n_messages,) the presidents' names
    parties: np.ndarray  # (n_messages,)


@cache
def _articles(bench):
    """Wikipedia's tokenised articles, and the number of tokens (n_articles,) in each."""
    texts = [text for text in bench.tokens().read_text("utf-8").split("\n\n") if text.strip()]
    sizes = np.array([text.count(" ") + text.count("\n") + 1 for text in texts])
    return texts, sizes


def article_samples(bench, n_tokens, seed=0):
    """Lists of whole articles, each with about `n_tokens` tokens. No two share an article."""
    texts, sizes = _articles(bench)
    order = np.random.default_rng(seed).permutation(len(texts))
    sample_numbers = np.cumsum(sizes[order]) // n_tokens
    n_full_samples = sample_numbers[-1]  # the last sample is short, and is left out
    samples = []
    for number in range(n_full_samples):
        samples.append([texts[index] for index in order[sample_numbers == number]])
    return samples


def articles_by_length(bench):
    """All the articles, the longest first."""
    texts, sizes = _articles(bench)
    return [texts[index] for index in np.argsort(-sizes)]


def texts_of_language(bench, name):
    """The novels or the plays of a file in the folder languages, such as "italian-novels"."""
    text = lzma.decompress((bench.data / "languages" / f"{name}.txt.xz").read_bytes()).decode()
    return [part for part in text.split("\n\n") if part.strip()]


def wikipedia_model(bench):
    """The path of the default model of all the articles, which saves training many times."""
    path = bench.work / "all.model"
    if not path.exists():
        robustgram.train(bench.tokens(), threads=bench.threads).save(path)
    return path


def select(texts, is_selected):
    """The texts at which `is_selected` (n_texts,) is true."""
    return [text for text, selected in zip(texts, is_selected, strict=True) if selected]


def split_at_random(texts, second_share, random):
    """Two lists of the texts. Each text goes to the second with the chance `second_share`."""
    is_second = random.random(len(texts)) < second_share
    return select(texts, ~is_second), select(texts, is_second)


def widespread_words(sides, min_texts):
    """The words that are in `min_texts` texts or more of every side. A side is a list of texts.

    The most frequent come first, but the first 50 are left out.
    """
    token_counts = Counter()
    text_counts_by_side = []
    for side in sides:
        text_counts = Counter()
        for text in side:
            tokens = text.split()
            token_counts.update(tokens)
            text_counts.update(set(tokens))
        text_counts_by_side.append(text_counts)
    words = []
    for word, _ in token_counts.most_common():
        if all(text_counts[word] >= min_texts for text_counts in text_counts_by_side):
            words.append(word)
    return words[_N_FUNCTION_WORDS:]


def choose_swaps(words, n_pairs, seed=0):
    """Random pairs of words of like frequency, as a map from each word to its partner.

    `words` are sorted by frequency, so a pair is two words that follow one another there.
    """
    first_indices = 2 * np.random.default_rng(seed).choice(len(words) // 2, n_pairs, replace=False)
    swaps = {}
    for index in first_indices:
        swaps[words[index]] = words[index + 1]
        swaps[words[index + 1]] = words[index]
    return swaps


def swap_words(text, swaps):
    """The text with each word of `swaps` replaced by its partner."""
    lines = []
    for line in text.split("\n"):
        lines.append(" ".join(swaps.get(word, word) for word in line.split()))
    return "\n".join(lines)


def swap_in_some(texts, swaps, is_changed):
    """The texts, with the words swapped in those at which `is_changed` (n_texts,) is true."""
    return [
        swap_words(text, swaps) if changed else text
        for text, changed in zip(texts, is_changed, strict=True)
    ]


def write_table(bench, **columns):
    """Write a CSV file with these columns, and return its path. It replaces the previous table."""
    path = bench.work / "table.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
    return path


def number_values(values):
    """A number (n_values,) for each value, from 0, which equal values share."""
    _, numbers = np.unique(values, return_inverse=True)
    return numbers


def demo_folder(bench):
    """The folder of the demo's messages as they were written, with their table messages.csv."""
    folder = bench.work / "sotu"
    if not folder.exists():
        run_timed(*ROBUSTGRAM, "demo", "--save-corpus", folder)
    return folder


@cache
def demo_messages(bench):
    folder = demo_folder(bench)
    with (folder / "messages.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: int(row["year"]))
    texts = []
    for row in rows:
        text = (folder / f"{row['file']}.txt").read_text("utf-8")
        texts.append(_NOT_WORDS.sub(" ", text.lower()))
    years = np.array([int(row["year"]) for row in rows])
    speakers = np.array([row["speaker"] for row in rows])
    parties = np.array([row["party"] for row in rows])
    return Messages(texts, years, speakers, parties)


def demo_model(bench):
    """The path of a model of the demo's messages."""
    path = bench.work / "demo.model"
    if not path.exists():
        robustgram.train(demo_messages(bench).texts, spelling=0, threads=bench.threads).save(path)
    return path


def random_excerpts(texts, n_tokens, random):
    """From each text, `n_tokens` tokens in a row, which start at a random token."""
    excerpts = []
    for text in texts:
        tokens = text.split()
        start = random.integers(max(len(tokens) - n_tokens, 1))
        excerpts.append(" ".join(tokens[start : start + n_tokens]))
    return excerpts
