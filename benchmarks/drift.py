"""Whether words that did nothing of their own stay still while the demo's language changes.

The drift is the shift that all the words of a period share. `drift="remove"` subtracts it.
"""

from itertools import product

import numpy as np
from calibration import RUNS
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import (
    demo_messages,
    demo_model,
    number_values,
    select,
    widespread_words,
    write_table,
)

import robustgram

_GENDER_AXIS = {"towards": ["she", "her", "women"], "away_from": ["he", "his", "men"]}
_N_MADE_UP_WORDS = 200
_TEXT_BREAK = "¶"  # stands between two messages while they are joined into one text
_PERIOD_SHARES = np.arange(2, 7) / 20  # of the texts, in five periods that have ever more


def _table_with_made_up_words(bench, random):
    """The path of the demo's table with new words in it, and those words.

    Each of the 200 new words has 30 to 3,000 uses, which replace tokens that are picked at random.
    """
    texts, years, speakers = demo_messages(bench)
    joined_texts = f" {_TEXT_BREAK} ".join(texts)
    tokens = np.array(joined_texts.replace("\n", " \n ").split(" "), object)
    word_offsets = np.flatnonzero(~np.isin(tokens, [_TEXT_BREAK, "\n", ""]))

    words = [f"zq{number}" for number in range(_N_MADE_UP_WORDS)]
    counts = np.geomspace(30, 3000, _N_MADE_UP_WORDS).astype(int)
    replaced_offsets = random.choice(word_offsets, counts.sum(), replace=False)
    tokens[replaced_offsets] = np.repeat(words, counts)

    new_texts = " ".join(tokens).split(_TEXT_BREAK)
    sides = np.where(years < 1920, "early", "late")
    return write_table(bench, year=years, side=sides, speaker=speakers, text=new_texts), words


def _check_random_words(bench, shared_keywords):
    """Of words that are picked at random, about half should move towards any given word."""
    texts, years, _ = demo_messages(bench)
    first_texts = select(texts, (years >= 1800) & (years < 1840))
    last_texts = select(texts, (years >= 1960) & (years < 2000))
    candidates = widespread_words([first_texts, last_texts], min_texts=8)
    words = np.random.default_rng(0).choice(candidates, 300, replace=False).tolist()
    path = write_table(bench, year=years, text=texts)

    columns = "Against", "Drift", "Words", "Move towards it", "Figures outside the usual range"
    print_heading("Random words, from 1800–1839 to 1960–1999", *columns)
    for drift in ("keep", "remove"):
        points = robustgram.trace(
            path,
            by="year",
            step=40,
            words=words,
            against=["happiness", "reform"],
            drift=drift,
            **_GENDER_AXIS,
            **shared_keywords,
        )
        for against in dict.fromkeys(point.against for point in points):
            points_against = [point for point in points if point.against == against]
            print_row(against, drift, *_movement_cells(points_against))


def _movement_cells(points):
    """The number of words, the share whose similarity rises, and the share of unusual figures."""
    points = [point for point in points if point.usual_low is not None]
    first = {point.word: point.similarity for point in points if point.group == 1800}
    last = {point.word: point.similarity for point in points if point.group == 1960}
    rises = [last[word] > first[word] for word in first.keys() & last.keys()]
    is_unusual = [not point.usual_low <= point.similarity <= point.usual_high for point in points]
    return len(rises), f"{np.mean(rises):.0%}", f"{np.mean(is_unusual):.0%}"


def _check_made_up_words(bench, shared_keywords, runs):
    """A word that stands at random places changes only as the whole language does."""
    questions = {
        "Before and after 1920": {"by": "side"},
        "The same, with `--drift keep`": {"by": "side", "drift": "keep"},
        "By year": {"by": "year"},
        "By 20 years and speaker": {"by": "year", "step": 20, "cluster": "speaker"},
        "`regress` on the year": {"formula": "year"},
    }
    p_values = {name: [] for name in questions}
    runs_with_discovery = dict.fromkeys(questions, 0)
    for run in range(runs):
        path, words = _table_with_made_up_words(bench, np.random.default_rng(run))
        for name, keywords in questions.items():
            if "formula" in keywords:
                rows = robustgram.regress(path, words=words, **keywords, **shared_keywords)
            else:
                rows = robustgram.compare(path, words=words, **keywords, **shared_keywords).changes
            tested_rows = [row for row in rows if row.p is not None]
            p_values[name] += [row.p for row in tested_rows]
            if any(row.significant for row in tested_rows):
                runs_with_discovery[name] += 1

    columns = "Question", f"Runs of {runs} with a discovery", "p ≤ 0.05"
    print_heading("Made-up words at random places", *columns)
    for name in questions:
        print_row(name, runs_with_discovery[name], f"{share_at_most(p_values[name], 0.05):.1%}")


def drift(bench, runs=RUNS):
    silence_warnings()
    shared_keywords = {"model": robustgram.load(demo_model(bench)), "threads": bench.threads}
    _check_random_words(bench, shared_keywords)
    _check_made_up_words(bench, shared_keywords, runs)


def _trend_p_values(bench, known_words, keywords, random):
    """The p-values of the trends of random words, in one random assignment of texts to periods.

    `keywords` are for `trace`. With a cluster, whole presidencies are assigned.
    """
    texts, _, speakers = demo_messages(bench)
    periods = random.choice(len(_PERIOD_SHARES), len(texts), p=_PERIOD_SHARES)
    if keywords["cluster"]:
        periods = periods[number_values(speakers)]
    path = write_table(bench, period=periods, speaker=speakers, text=texts)

    if keywords["average"]:  # a list of words gives only one line, so take four, of rarer words
        n_lists = 4
        list_length = 20
        candidates = known_words[-2000:]
    else:
        n_lists = 1
        list_length = 200
        candidates = known_words
    p_values = []
    for _ in range(n_lists):
        words = random.choice(candidates, list_length, replace=False).tolist()
        against = random.choice(known_words, 20, replace=False).tolist()
        points = robustgram.trace(path, by="period", words=words, against=against, **keywords)
        # The point of every period repeats the p of its trend, so keep one for each pair of words.
        p_by_pair = {
            (point.word, point.against): point.trend_p for point in points if point.trend_p
        }
        p_values += p_by_pair.values()
    return p_values


def trends(bench, runs=5):
    """Whether `trace` finds trends where the messages were given their periods at random."""
    silence_warnings()
    model = robustgram.load(demo_model(bench))
    shared_keywords = {"model": model, "threads": bench.threads, **_GENDER_AXIS}
    known_words = widespread_words([demo_messages(bench).texts], min_texts=25)
    print_heading("Trends where there is none", "Flags", "Drift", "Trends", "p ≤ 0.05", "p ≤ 0.001")
    for average, cluster, drift in product((False, True), (None, "speaker"), ("remove", "keep")):
        keywords = {"cluster": cluster, "average": average, "drift": drift, **shared_keywords}
        p_values = []
        for run in range(runs):
            p_values += _trend_p_values(bench, known_words, keywords, np.random.default_rng(run))
        flags = [f"`--{name}`" for name in ("average", "cluster") if keywords[name]]
        print_row(
            " ".join(flags),
            drift,
            f"{len(p_values):,}",
            f"{share_at_most(p_values, 0.05):.1%}",
            f"{share_at_most(p_values, 0.001):.2%}",
        )
