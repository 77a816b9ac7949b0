"""Whether `keywords`, `collocates` and `frequency` are calibrated and have power, on real text."""

from collections import Counter
from functools import partial
from itertools import product

import designs
import numpy as np
from calibration import NOTHING_DIFFERS, RUNS
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import demo_messages, number_values, select, texts_of_language, write_table
from scipy.stats import chi2

import robustgram

_RUNS_OF_WHOLE_TEXTS = 100  # since 20 runs cannot tell 1 discovery in 20 from 1 in 10
_N_PLANTED = 10
_RANKS = (0, 50), (50, 100), (100, 200), (200, 500)  # of the words that are thinned
_COLLOCATED_WORDS = "government", "people", "war", "public", "power"


def _random_sides(sources, random, share=0.5):
    """A side (n_texts,) for each text. That share of the `sources` (n_texts,) is on side b."""
    source_ids = number_values(sources)
    n_sources = source_ids.max() + 1
    is_b = random.permutation(n_sources) < share * n_sources
    return np.where(is_b[source_ids], "b", "a")


def _results_of_random_sides(bench, texts, columns, sources, share=0.5):
    """The key words of many runs, in which the `sources` of whole texts get sides at random."""
    random = np.random.default_rng(0)
    for _ in range(_RUNS_OF_WHOLE_TEXTS):
        sides = _random_sides(sources, random, share)
        table = write_table(bench, **columns, side=sides, text=texts)
        yield robustgram.keywords(table, by="side", threads=bench.threads)


def _results_of_case(bench, make_case):
    for run in range(RUNS):
        corpora, arguments = make_case(bench, run, np.random.default_rng(run))
        yield robustgram.keywords(*corpora, **arguments, threads=bench.threads)


def _print_false_keywords(name, results):
    """Print a row for results in which nothing differs."""
    n_with_discovery = 0
    p_values = []
    holds_zero = []
    n_by_g2 = []
    for result in results:
        n_with_discovery += result.discoveries > 0
        p_values += [row.p for row in result]
        holds_zero += [row.low <= 0 <= row.high for row in result]
        critical_g2 = chi2.isf(0.05 / len(result), 1)  # with Bonferroni's correction
        n_by_g2.append(sum(row.g2 > critical_g2 for row in result))
    print_row(
        name,
        f"{len(p_values) // len(n_by_g2):,}",
        f"{n_with_discovery} of {len(n_by_g2)}",
        f"{share_at_most(p_values, 0.05):.1%}",
        f"{share_at_most(p_values, 0.001):.3%}",
        f"{np.mean(holds_zero):.1%}",
        f"{np.median(n_by_g2):,.0f}",
    )


def false_keywords(bench):
    """Every question is asked with no flag but those that give the groups."""
    silence_warnings()
    columns = "Words", "Runs with a key word", "p ≤ 0.05", "p ≤ 0.001", "Intervals that hold 0"
    print_heading("Key words where nothing differs", "Text", *columns, "Key words by G²")
    messages = demo_messages(bench)
    of_demo = partial(
        _results_of_random_sides,
        bench,
        messages.texts,
        {"year": messages.years, "speaker": messages.speakers},
        messages.speakers,
    )
    _print_false_keywords("The whole demo, by presidents", of_demo())
    _print_false_keywords("The same, with a fifth on one side", of_demo(share=0.2))
    for name in ("italian-novels", "russian-plays"):
        texts = texts_of_language(bench, name)
        _print_false_keywords(name, _results_of_random_sides(bench, texts, {}, range(len(texts))))
    for name, (make_case, _) in NOTHING_DIFFERS.items():
        _print_false_keywords(name, _results_of_case(bench, make_case))


def count_designs(bench):
    """Words, phrases and collocates where nothing differs, under each control and cluster."""
    silence_warnings()
    terms = "Two groups", "Five groups", "Ordered groups"
    cases = list(product(terms, designs.CONTROLS, designs.CLUSTERS))
    p_values = {(case, kind): [] for case in cases for kind in range(3)}
    n_with_discovery = Counter()
    holds_zero = {case: [] for case in cases}
    for run in range(RUNS):
        study = robustgram.Study(designs.make_table(bench, run), threads=bench.threads)
        for case in cases:
            _, control, cluster = case
            flags = {"control": [control, "none"], "cluster": cluster or "none"}
            flags["by"] = designs.column_name(case)
            words = study.keywords(**flags)
            phrases = study.keywords(**flags, phrase_length=2)
            collocates = study.collocates(_COLLOCATED_WORDS[run % 5], **flags)
            tests = {row.collocate: row for row in collocates if row.p is not None}
            for kind, rows in enumerate([words, phrases, tests.values()]):
                p_values[case, kind] += [row.p for row in rows]
                n_with_discovery[case, kind] += any(row.q <= 0.05 for row in rows)
            holds_zero[case] += [row.low <= 0 <= row.high for row in words]

    kinds = (f"{kind}: runs of {RUNS}, p ≤ 0.05" for kind in ("Words", "Phrases", "Collocates"))
    title = "Discoveries among counts where nothing differs"
    print_heading(title, "Term", "Control", "Cluster", *kinds, "Intervals that hold 0")
    for case in cases:
        cells = [
            f"{n_with_discovery[case, kind]}, {share_at_most(p_values[case, kind], 0.05):.1%}"
            for kind in range(3)
        ]
        print_row(*(part or "" for part in case), *cells, f"{np.mean(holds_zero[case]):.1%}")


def _thin(text, words, random):
    """The text with two in three uses of the `words` taken out."""
    lines = []
    for line in text.split("\n"):
        kept = [word for word in line.split() if word not in words or random.random() < 1 / 3]
        lines.append(" ".join(kept))
    return "\n".join(lines)


def _demo_sides(messages, design, random):
    """The side (n_messages,) of each message: a, b, or "" for none."""
    if design == "Messages at random":
        return _random_sides(range(len(messages.texts)), random)
    if design == "Presidents at random":
        return _random_sides(messages.speakers, random)
    parties = random.permutation(["Democratic", "Republican"])
    return np.select([messages.parties == party for party in parties], ["a", "b"], "")


def _tokens_of_b(texts, sides):
    return sum(len(text.split()) for text in select(texts, sides == "b"))


def thinned(bench):
    """How many of ten words `keywords` finds, if one side has a third of their uses."""
    silence_warnings()
    messages = demo_messages(bench)
    counts = Counter(word for text in messages.texts for word in text.split())
    by_rank = [word for word, _ in counts.most_common()]
    bands = [f"Ranks {first + 1} to {last}" for first, last in _RANKS]
    title = f"Words found, of {_N_PLANTED} that were thinned to a third"
    print_heading(title, "Sides", *bands, "Other key words", "Intervals that hold log₂ 3")
    for design in ("Messages at random", "Presidents at random", "The two parties"):
        n_found = np.zeros((len(_RANKS), RUNS))
        n_others = []
        holds_truth = []
        for (band, (first, last)), run in product(enumerate(_RANKS), range(RUNS)):
            random = np.random.default_rng([band, run])
            sides = _demo_sides(messages, design, random)
            words = set(random.choice(by_rank[first:last], _N_PLANTED, replace=False).tolist())
            texts = [
                _thin(text, words, random) if side == "b" else text
                for text, side in zip(messages.texts, sides, strict=True)
            ]
            columns = {"year": messages.years, "speaker": messages.speakers, "side": sides}
            table = write_table(bench, **columns, text=texts)
            result = robustgram.keywords(table, by="side", threads=bench.threads)

            rows = [row for row in result if row.word in words and row.group == "a"]
            n_found[band, run] = sum(row.significant for row in rows)
            n_others.append(result.discoveries - n_found[band, run])
            # Taking words out makes side b shorter, which raises its rates a little.
            truth = np.log2(3 * _tokens_of_b(texts, sides) / _tokens_of_b(messages.texts, sides))
            holds_truth += [row.low <= truth <= row.high for row in rows]
        print_row(
            design, *n_found.mean(axis=1).tolist(), np.mean(n_others), f"{np.mean(holds_truth):.1%}"
        )


def _with_collocate(text, word, collocate, chance, random):
    """The text with the `collocate` put after some uses of `word`."""
    lines = []
    for line in text.split("\n"):
        tokens = [
            f"{token} {collocate}" if token == word and random.random() < chance else token
            for token in line.split()
        ]
        lines.append(" ".join(tokens))
    return "\n".join(lines)


def gained(bench):
    """How often `collocates` finds a collocate that a word has only in the later periods.

    The presidents get made-up decades at random, so that nothing else changes with them.
    """
    silence_warnings()
    messages = demo_messages(bench)
    speaker_ids = number_values(messages.speakers)
    columns = "Share of the later uses", f"Runs of {RUNS} that find it", "Other changes"
    print_heading("A collocate that was gained", *columns)
    for chance in (0.02, 0.05, 0.1):
        n_found = 0
        n_others = 0
        for run in range(RUNS):
            random = np.random.default_rng(run)
            word = _COLLOCATED_WORDS[run % len(_COLLOCATED_WORDS)]
            decades = (random.permutation(speaker_ids.max() + 1) % 4)[speaker_ids]
            texts = [
                _with_collocate(text, word, "river", chance, random) if decade >= 2 else text
                for text, decade in zip(messages.texts, decades, strict=True)
            ]
            table = write_table(
                bench, year=1900 + 10 * decades, speaker=messages.speakers, text=texts
            )
            changes = robustgram.collocates(table, word, by="year").changes
            is_found = ("river", "gained") in [(row.collocate, row.change) for row in changes]
            n_found += is_found
            n_others += len(changes) - is_found
        print_row(f"{chance:.0%}", n_found, n_others)
