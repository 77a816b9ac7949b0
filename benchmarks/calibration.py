"""Whether p-values mean what they say, on real text in which nothing differs between the sides.

Each case is a function of the bench, the number of the run and a random generator. It returns the
corpora to compare, and further keywords for `compare`.
"""

import re
from functools import partial

import numpy as np
from harness import print_heading, print_row, share_at_most, silence_warnings
from planted import (
    article_samples,
    articles_by_length,
    demo_messages,
    random_excerpts,
    split_at_random,
    wikipedia_model,
    write_table,
)

import robustgram

RUNS = 20
_TOKENS_PER_RUN = 400_000
_N_AUTHORS = 16
_PARAGRAPH = ".+"  # a pattern for a whole line
_TWENTY_WORDS = r"(?:\w+ ?){1,20}"  # a pattern for up to 20 words of a line


def _articles(bench, run):
    return article_samples(bench, _TOKENS_PER_RUN)[run]


def _equal_sides(bench, run, random):
    return split_at_random(_articles(bench, run), 0.5, random), {}


def _unequal_sides(bench, run, random):
    return split_at_random(_articles(bench, run), 0.15, random), {}


def _with_misprints(paragraph, random):
    """The paragraph with an x added to one word in 20."""
    words = [f"{word}x" if random.random() < 0.05 else word for word in paragraph.split()]
    return " ".join(words)


def _repeated_paragraphs(bench, run, random):
    """Paragraphs are the documents. Half of them are repeated up to four times, with misprints."""
    paragraphs = "\n".join(_articles(bench, run)).split("\n")
    sides = split_at_random(paragraphs, 0.5, random)
    for side in sides:
        to_repeat = [paragraph for paragraph in side if random.random() < 0.5]
        for paragraph in to_repeat:
            for _ in range(random.integers(1, 5)):
                side.append(_with_misprints(paragraph, random))
        random.shuffle(side)
    return sides, {}


def _without_blank_lines(bench, run, random):
    """Each side is one file, in which nothing shows where an article ends."""
    sides = split_at_random(_articles(bench, run), 0.5, random)
    paths = bench.work / "a.txt", bench.work / "b.txt"
    for path, side in zip(paths, sides, strict=True):
        path.write_text("\n".join(side), "utf-8")
    return paths, {}


def _dated_parts(n_dates, part_pattern, bench, run, random):
    """Each article has one date, and its parts are rows of a table that come in any order."""
    rows = []
    for article in _articles(bench, run):
        year = 1900 + random.integers(n_dates)
        rows += [(year, part) for part in re.findall(part_pattern, article)]
    shuffled_rows = [rows[index] for index in random.permutation(len(rows))]
    years, texts = zip(*shuffled_rows, strict=True)
    path = write_table(bench, year=years, text=texts)
    return [path], {"by": "year", "step": n_dates // 2}


def _authors(bench, run, random):
    """Each of 16 authors has two long articles, whose paragraphs are the documents."""
    # The runs take turns at the longest articles, so that each has its own.
    articles = articles_by_length(bench)[run : 2 * _N_AUTHORS * RUNS : RUNS]
    side_of_author = random.permutation(_N_AUTHORS) % 2
    rows = []
    for number, article in enumerate(articles):
        rows += [(number % _N_AUTHORS, paragraph) for paragraph in article.split("\n")]
    random.shuffle(rows)
    authors, texts = zip(*rows, strict=True)
    sides = [f"side {side_of_author[author]}" for author in authors]
    path = write_table(bench, author=authors, side=sides, text=texts)
    return [path], {"by": "side", "cluster": "author"}


def _side_that_follows_year(bench, run, random):
    """The demo's language changes with the year, and later messages tend to be on side b.

    So the sides differ, but only through the year, which is controlled for.
    """
    messages = demo_messages(bench)
    order = random.permutation(len(messages.texts))
    texts = random_excerpts([messages.texts[index] for index in order], 1700, random)
    years = messages.years[order]
    chance_of_b = 1 / (1 + np.exp((1905 - years) / 40))
    is_b = random.random(len(years)) < chance_of_b
    path = write_table(bench, year=years, side=np.where(is_b, "b", "a"), text=texts)
    return [path], {"by": "side", "control": "year"}


# Each case's function, and the keyword, if any, without which false discoveries are to be expected.
NOTHING_DIFFERS = {
    "Equal sides": (_equal_sides, None),
    "Sides of 85% and 15%": (_unequal_sides, None),
    "Paragraphs repeated, with misprints": (_repeated_paragraphs, None),
    "No blank lines between articles": (_without_blank_lines, None),
    "Shuffled paragraphs, on 40 dates": (partial(_dated_parts, 40, _PARAGRAPH), None),
    "Shuffled paragraphs, on 2 dates": (partial(_dated_parts, 2, _PARAGRAPH), None),
    "Shuffled runs of 20 words, on 2 dates": (partial(_dated_parts, 2, _TWENTY_WORDS), None),
    "16 authors, with `--cluster`": (_authors, "cluster"),
    "A column that follows the year, with `--control`": (_side_that_follows_year, "control"),
}


def nulls(bench, cases=NOTHING_DIFFERS):
    columns = "Words", f"Runs of {RUNS} with a discovery", "p ≤ 0.05", "p ≤ 0.001"
    print_heading("Nothing differs", "Text", *columns, "Discoveries without the flag")
    model = robustgram.load(wikipedia_model(bench))
    compare = partial(robustgram.compare, model=model, threads=bench.threads)
    silence_warnings()
    for name, (make_case, needed_keyword) in cases.items():
        n_runs_with_discovery = 0
        p_values = []
        for run in range(RUNS):
            corpora, keywords = make_case(bench, run, np.random.default_rng(run))
            result = compare(*corpora, **keywords)
            if result.discoveries > 0:
                n_runs_with_discovery += 1
            p_values += [change.p for change in result.changes]

        discoveries_without_flag = ""
        if needed_keyword:  # on the text of the last run
            keywords[needed_keyword] = None
            discoveries_without_flag = compare(*corpora, **keywords).discoveries
        print_row(
            name,
            f"{len(p_values) // RUNS:,}",
            n_runs_with_discovery,
            f"{share_at_most(p_values, 0.05):.1%}",
            f"{share_at_most(p_values, 0.001):.2%}",
            discoveries_without_flag,
        )
