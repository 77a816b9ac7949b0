"""How well kinds of use follow known senses, and how far they repeat.

A kind is a cluster of a word's uses that `senses` finds. A sense is the truth, as people judged it
or as it was planted. The ARI (adjusted Rand index) says how well two ways of sorting the same uses
agree: it is 1 if they are the same, and 0 by chance.
"""

import csv
import re
import time
import tracemalloc
from functools import cache
from typing import NamedTuple

import numpy as np
from archives import dwug_text, dwug_uses, dwug_word, read_files, read_tables
from harness import print_heading, print_row, silence_warnings
from planted import (
    article_samples,
    demo_messages,
    demo_model,
    wikipedia_model,
    write_table,
)
from sklearn.metrics import adjusted_rand_score

import robustgram

_MOST_USES = 1000  # of a word of CoarseWSD-20
_LABELS_PER_SENSE = 5
_NO_SENSE = "-1"  # what DWUG gives a use that people could not place
_MERGED_WORD = "merged-word"
_NOUNS = (
    "river church music army school bridge planet disease language election railway wine "
    "ship film island software horse tax temple engine"
)
_DEMO_WORDS = "welfare energy power interest union bill deficit program security labor"


class _KnownWord(NamedTuple):
    """A word, some texts that use it, and the word's true sense in each text."""

    word: str
    texts: list[str]
    senses: list[str]


@cache
def _model(bench):
    silence_warnings()
    return robustgram.load(wikipedia_model(bench))


def _coarse_words(bench):
    """Each word of CoarseWSD-20, with a random sample of its sentences."""
    files = read_files(bench.data / "senses/CoarseWSD-20.tar.xz", r"\.(data|gold)\.txt$")
    words = {name.split("/")[1] for name in files}  # as in CoarseWSD-20/apple/test.data.txt
    for word in sorted(words):
        uses = []
        for part in ("train", "test"):
            lines = files[f"CoarseWSD-20/{word}/{part}.data.txt"].strip().split("\n")
            senses = files[f"CoarseWSD-20/{word}/{part}.gold.txt"].split()
            for line, sense in zip(lines, senses, strict=True):
                _, _, sentence = line.partition("\t")  # after the word's position in it
                uses.append((sentence, sense))
        indices = np.random.default_rng(0).permutation(len(uses))[:_MOST_USES]
        sample = [uses[index] for index in indices]
        yield _KnownWord(word, [text for text, _ in sample], [sense for _, sense in sample])


def _dwug_words(bench):
    """Each word of DWUG EN in which people found two senses or more."""
    sense_by_use = {}
    for table in read_tables(bench.data / "senses/dwug_en_clusters.tar.xz", r"\.csv$"):
        for row in table:
            sense_by_use[row["identifier"]] = row["cluster"]
    for uses in dwug_uses(bench):
        texts = []
        senses = []
        for use in uses:
            sense = sense_by_use.get(use["identifier"], _NO_SENSE)
            if sense != _NO_SENSE:
                texts.append(dwug_text(use))
                senses.append(sense)
        if len(set(senses)) > 1:
            yield _KnownWord(dwug_word(uses[0]), texts, senses)


def _merged_words(bench, first_share, n_uses=100):
    """A hundred made-up words, each of which replaces two random nouns. Those are its senses.

    The first noun has `first_share` of the word's uses.
    """
    random = np.random.default_rng(0)
    paragraphs = "\n".join(article_samples(bench, 6 * 10**6)[0]).split("\n")
    nouns = _NOUNS.split()
    paragraphs_by_noun = {}
    for noun in nouns:
        paragraphs_by_noun[noun] = [text for text in paragraphs if f" {noun} " in text]
    n_first = round(first_share * n_uses)

    for _ in range(100):
        pair = random.choice(nouns, 2, replace=False)
        either_noun = re.compile(rf"\b({pair[0]}|{pair[1]})\b")
        texts = []
        senses = []
        for noun, n_texts in zip(pair, (n_first, n_uses - n_first), strict=True):
            candidates = paragraphs_by_noun[noun]
            for index in random.choice(len(candidates), n_texts, replace=False):
                text = candidates[index].replace(f" {noun} ", f" {_MERGED_WORD} ", 1)
                texts.append(either_noun.sub("", text))  # a further use would give the sense away
                senses.append(noun)
        yield _KnownWord(_MERGED_WORD, texts, senses)


def _sort_uses(bench, study, word, **keywords):
    """The result of `senses`, and the rows of its table --uses for the uses that got a kind."""
    path = bench.work / "uses.csv"
    result = robustgram.senses(study, word, uses=path, threads=bench.threads, **keywords)
    with path.open(encoding="utf-8", newline="") as file:
        uses = [use for use in csv.DictReader(file) if use["kind"]]
    return result, uses


def _kind_of_each_use(bench, study, word, **keywords):
    _, uses = _sort_uses(bench, study, word, **keywords)
    return [use["kind"] for use in uses]


def _commonest(senses):
    return max(senses, key=senses.count)


def _guess_by_typical_uses(result, uses):
    """A sense (n_uses,) for each use, as a reader would name its kind from the typical uses."""
    sense_at_place = {use["place"]: use["sense"] for use in uses}
    sense_of_kind = {}
    for row in result:
        sense_of_kind[row.kind] = _commonest([sense_at_place[place] for place in row.places])
    return np.array([sense_of_kind[use["kind"]] for use in uses])


def _guess_by_commonest_sense(uses):
    """A sense (n_uses,) for each use: the commonest among all the uses of its kind."""
    senses_by_kind = {}
    for use in uses:
        senses_by_kind.setdefault(use["kind"], []).append(use["sense"])
    sense_of_kind = {kind: _commonest(senses) for kind, senses in senses_by_kind.items()}
    return np.array([sense_of_kind[use["kind"]] for use in uses])


def _write_labels(bench, uses):
    """The path of a table for --labels, which gives the true sense of five uses of each sense."""
    label_by_use = {}
    for sense in {use["sense"] for use in uses}:
        uses_of_sense = [use for use in uses if use["sense"] == sense]
        for use in uses_of_sense[:_LABELS_PER_SENSE]:
            label_by_use[use["use"]] = sense
    lines = [f"{use},{sense}\n" for use, sense in label_by_use.items()]
    path = bench.work / "labels.csv"
    path.write_text("use,kind\n" + "".join(lines))
    return path


def _score_word(bench, known):
    """The largest error in a sense's share, in points, and the ARIs of three ways to guess."""
    path = write_table(bench, text=known.texts, sense=known.senses)
    study = robustgram.Study(path, model=_model(bench))
    result, uses = _sort_uses(bench, study, known.word)
    true_senses = np.array([use["sense"] for use in uses])

    by_typical_uses = _guess_by_typical_uses(result, uses)
    by_commonest_sense = _guess_by_commonest_sense(uses)
    by_labels = _kind_of_each_use(bench, study, known.word, labels=_write_labels(bench, uses))

    largest_error = max(
        abs(np.mean(by_typical_uses == sense) - np.mean(true_senses == sense))
        for sense in set(true_senses)
    )
    guesses = by_typical_uses, by_commonest_sense, by_labels
    return [100 * largest_error, *(adjusted_rand_score(true_senses, guess) for guess in guesses)]


def senses(bench):
    """How well the kinds follow senses that are known."""
    ari_columns = "ARI by typical uses", "By the commonest sense", "From 5 labels each"
    print_heading("Kinds against known senses", "Words", "Number", "Error of shares", *ari_columns)
    cases = {
        "CoarseWSD-20": _coarse_words(bench),
        "DWUG EN": _dwug_words(bench),
        "Two merged, 50%": _merged_words(bench, first_share=0.5),
        "Two merged, 80%": _merged_words(bench, first_share=0.8),
    }
    for name, known_words in cases.items():
        scores_by_word = [_score_word(bench, known) for known in known_words]
        error, *aris = np.mean(scores_by_word, axis=0)
        print_row(name, len(scores_by_word), error, *(f"{ari:.2f}" for ari in aris))


def agreement(bench):
    """How far two seeds sort a word's uses alike."""
    print_heading("Kinds of ten words of the demo", "Two seeds", "Mean ARI", "Least", "Most")
    texts = demo_messages(bench).texts
    shared_study = robustgram.Study(texts, model=demo_model(bench))
    # Each case has two runs, and a run is a study and the keywords for `senses`.
    cases = {
        "With one model": [(shared_study, {"seed": seed}) for seed in (1, 2)],
        "Each with its own": [(robustgram.Study(texts, seed=seed), {}) for seed in (1, 2)],
    }
    for name, runs in cases.items():
        aris = []
        for word in _DEMO_WORDS.split():
            first, second = [
                _kind_of_each_use(bench, study, word, **keywords) for study, keywords in runs
            ]
            aris.append(adjusted_rand_score(first, second))
        print_row(name, f"{np.mean(aris):.2f}", f"{min(aris):.2f}", f"{max(aris):.2f}")


def sorting(bench):
    """The time and memory of sorting a rare word, a frequent one, and a very frequent one."""
    print_heading("`senses` of one word in a study, from Python", "Uses", "Seconds", "Peak MB")
    study = robustgram.Study(bench.tokens(), model=_model(bench))
    counts = study._corpus.counts
    study.senses("music", threads=bench.threads)  # the first question does work that all share
    for wanted_count in (1000, 10_000, 100_000):
        word_id = np.argmin(abs(counts - wanted_count))
        word = study._corpus.keys[word_id]
        start = time.perf_counter()
        study.senses(word, threads=bench.threads)
        seconds = time.perf_counter() - start

        tracemalloc.start()  # which slows the code down, so memory has a run of its own
        study.senses(word, threads=bench.threads)
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print_row(f"{counts[word_id]:,}", f"{seconds:.2f}", round(peak_bytes / 1e6))
