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
    texts, years, speakers, _ = demo_messages(bench)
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
    texts, years, _, _ = demo_messages(bench)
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
        "The same, with `--cluster none`": {"by": "side", "cluster": "none"},
        "The same, with `--drift keep`": {"by": "side", "drift": "keep"},
        "By year": {"by": "year"},
        "By 20 years": {"by": "year", "step": 20},
        "`regress` on the year": {"formula": "year"},
    }
    p_values = {name: [] for name in questions}
    runs_with_discovery = dict.fromkeys(questions, 0)
    for run in range(runs):
        path, words = _table_with_made_up_words(bench, np.random.default_rng(run))
        study = robustgram.Study(path, **shared_keywords)
        for name, keywords in questions.items():
            ask = study.regress if "formula" in keywords else study.compare
            rows = ask(words=words, threads=bench.threads, **keywords)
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


def _trend_p_values(study, known_words, keywords, random):
    """The p-values of the trends of random words or lists, towards random words and along an axis.

    `keywords` are for `trace`.
    """
    if keywords["average"]:  # a list of words gives only one line, so take four, of rarer words
        word_lists = random.choice(known_words[-2000:], (4, 10), replace=False).tolist()
    else:
        word_lists = [random.choice(known_words, 200, replace=False).tolist()]
    p_values = []
    for words in word_lists:
        against = random.choice(known_words, 40, replace=False).tolist()
        points = study.trace(words, against=against, **_GENDER_AXIS, **keywords)
        # The point of every period repeats the p of its trend, so keep one for each pair of words.
        p_by_pair = {
            (point.word, point.against): point.trend_p for point in points if point.trend_p
        }
        p_values += p_by_pair.values()
    return p_values


def _study_with_random_periods(bench, model, random):
    """The demo with two made-up columns of periods, one by the message and one by the president."""
    messages = demo_messages(bench)
    periods = random.choice(len(_PERIOD_SHARES), len(messages.texts), p=_PERIOD_SHARES)
    path = write_table(
        bench,
        year=messages.years,
        speaker=messages.speakers,
        by_message=periods,
        by_president=periods[number_values(messages.speakers)],
        text=messages.texts,
    )
    return robustgram.Study(path, model=model)


_TREND_QUESTIONS = {
    "Messages get periods at random": {"by": "by_message", "cluster": "none", "control": "none"},
    "Presidents do": {"by": "by_president", "control": "none"},
    "Presidents do, with the year held fixed": {"by": "by_president", "control": "year"},
    "The true periods": {"by": "year", "step": 40},
    "The true periods, with `--drift keep`": {"by": "year", "step": 40, "drift": "keep"},
}


def trends(bench, runs=5):
    """How often `trace` calls the trend of a random word, or of a random list, remarkable."""
    silence_warnings()
    model = robustgram.load(demo_model(bench))
    known_words = widespread_words([demo_messages(bench).texts], min_texts=25)
    p_values = {case: [] for case in product(_TREND_QUESTIONS, (False, True))}
    for run in range(runs):
        random = np.random.default_rng(run)
        study = _study_with_random_periods(bench, model, random)
        for name, average in p_values:
            keywords = {"average": average, "threads": bench.threads, **_TREND_QUESTIONS[name]}
            p_values[name, average] += _trend_p_values(study, known_words, keywords, random)

    print_heading("Trends of random words", "Periods", "Of", "Trends", "p ≤ 0.05")
    for (name, average), its_p_values in p_values.items():
        share = share_at_most(its_p_values, 0.05)
        print_row(name, "Lists" if average else "Words", f"{len(its_p_values):,}", f"{share:.1%}")
