"""Whether the neighbours that are marked firm come back in an independent sample.

A neighbour is firm if it is stable under resampling, so that another sample would likely have it.
"""

from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import print_heading, print_row, silence_warnings
from planted import (
    article_samples,
    demo_messages,
    demo_model,
    select,
    widespread_words,
    wikipedia_model,
    write_table,
)

import robustgram

_N_WORDS = 600  # whose neighbours are listed


class _Sample(NamedTuple):
    """A table of texts with a column "side", and what to ask of it."""

    path: Path  # the next sample's table replaces this file, so samples are made one at a time
    words: list[str]
    formula: str  # for `regress`


class _Neighbours(NamedTuple):
    """A word's neighbours in one group of one sample."""

    listed: list[str]
    firm: list[str]  # some of those that are listed


def _print_return_rates(name, lists_by_sample):
    """Print how many neighbours are firm, and how often the firm and the others come back.

    For each sample, `lists_by_sample` has the `_Neighbours` by their word and group.
    """
    is_firm = []
    comes_back = []
    for lists, other_lists in permutations(lists_by_sample, 2):
        for key in lists.keys() & other_lists.keys():
            if not other_lists[key].listed:
                continue
            for neighbour in lists[key].listed:
                is_firm.append(neighbour in lists[key].firm)
                comes_back.append(neighbour in other_lists[key].listed)
    is_firm = np.array(is_firm)
    comes_back = np.array(comes_back)
    shares = is_firm.mean(), comes_back[is_firm].mean(), comes_back[~is_firm].mean()
    print_row(name, f"{len(is_firm):,}", *(f"{share:.0%}" for share in shares))


def _lists_by_command(study, sample, **keywords):
    """For each of three commands, the `_Neighbours` that it gives, by their word and group."""
    traced = {}
    for point in robustgram.trace(study, sample.words, by="side", **keywords):
        traced[point.word, point.group] = _Neighbours(point.neighbours, point.firm)

    compared = {}
    for change in robustgram.compare(study, by="side", words=sample.words, **keywords).changes:
        compared[change.word, change.a] = _Neighbours(change.neighbours_a, change.firm_a)
        compared[change.word, change.b] = _Neighbours(change.neighbours_b, change.firm_b)

    regressed = {}
    for estimate in robustgram.regress(study, sample.words, formula=sample.formula, **keywords):
        for level, neighbours in estimate.neighbours.items():
            regressed[estimate.word, level] = _Neighbours(neighbours, estimate.firm[level])
    return {"trace": traced, "compare": compared, "regress": regressed}


def _random_words(candidates):
    return np.random.default_rng(0).choice(candidates, _N_WORDS, replace=False).tolist()


def _wikipedia_samples(bench, n_tokens, n_samples):
    """Samples of articles, with two made-up columns: a side, and a number x."""
    samples = article_samples(bench, n_tokens)[:n_samples]
    words = _random_words(widespread_words(samples, min_texts=12))
    for articles in samples:
        numbers = np.arange(len(articles))
        sides = np.where(numbers % 2, "a", "b")
        path = write_table(bench, side=sides, x=numbers % 50, text=articles)
        yield _Sample(path, words, formula="x")


def _demo_samples(bench):
    """Two samples, each with every other presidency. The sides are before and after 1900."""
    texts, years, speakers, _ = demo_messages(bench)
    words = _random_words(widespread_words([texts], min_texts=40))
    has_new_speaker = np.append(False, speakers[1:] != speakers[:-1])
    presidency_numbers = np.cumsum(has_new_speaker)
    for parity in (0, 1):
        in_sample = presidency_numbers % 2 == parity
        path = write_table(
            bench,
            side=np.where(years[in_sample] < 1900, "a", "b"),
            speaker=speakers[in_sample],
            text=select(texts, in_sample),
        )
        yield _Sample(path, words, formula="side")


def _check(bench, name, samples, model=None, cluster=None):
    """Print a row for each command. Without `model`, each sample trains its own."""
    results = []
    for sample in samples:
        study = robustgram.Study(sample.path, model=model, threads=bench.threads)
        results.append(_lists_by_command(study, sample, cluster=cluster, threads=bench.threads))
    for command in results[0]:
        _print_return_rates(f"{name}: `{command}`", [result[command] for result in results])


def firmness(bench):
    silence_warnings()
    columns = "Samples", "Neighbours", "Firm", "Of those, back", "Of the rest"
    print_heading("Firm neighbours", *columns)
    model = wikipedia_model(bench)
    _check(bench, "Wikipedia, 0.4M words", _wikipedia_samples(bench, 400_000, 4), model)
    _check(bench, "Wikipedia, 3M words", _wikipedia_samples(bench, 3_000_000, 4), model)
    name = "Wikipedia, 3M words, each with its own model"
    _check(bench, name, _wikipedia_samples(bench, 3_000_000, 2))

    name = "The demo, by speaker"
    _check(bench, name, _demo_samples(bench), demo_model(bench), cluster="speaker")
    _check(bench, f"{name}, each with its own model", _demo_samples(bench), cluster="speaker")
