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
    number_values,
    random_excerpts,
    split_at_random,
    wikipedia_model,
    write_table,
)

import robustgram

RUNS = 20
_TOKENS_PER_RUN = 400_000
_N_AUTHORS = 16
_QUESTIONS_PER_RUN = 20  # about named words
_PARAGRAPH = ".+"  # a pattern for a whole line
_TWENTY_WORDS = r"(?:\w+ ?){1,20}"  # a pattern for up to 20 words of a line
_EIGHT_WORDS = r"(?:\w+ ?){1,8}"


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


def _without_blank_lines(line_pattern, bench, run, random):
    """Each side is one file, in which nothing shows where an article ends."""
    sides = split_at_random(_articles(bench, run), 0.5, random)
    paths = bench.work / "a.txt", bench.work / "b.txt"
    for path, side in zip(paths, sides, strict=True):
        lines = re.findall(line_pattern, "\n".join(side))
        path.write_text("\n".join(lines), "utf-8")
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
    return [path], {"by": "side"}


def _side_that_follows_year(bench, run, random):
    """The demo's language changes with the year, and later messages tend to be on side b.

    So the sides differ, but only through the year.
    """
    messages = demo_messages(bench)
    order = random.permutation(len(messages.texts))
    texts = random_excerpts([messages.texts[index] for index in order], 1700, random)
    years = messages.years[order]
    chance_of_b = 1 / (1 + np.exp((1905 - years) / 40))
    is_b = random.random(len(years)) < chance_of_b
    path = write_table(bench, year=years, side=np.where(is_b, "b", "a"), text=texts)
    return [path], {"by": "side"}


def _speakers_at_random(source_column, bench, run, random):
    """The demo's presidents are assigned to sides at random. `source_column` has their names."""
    messages = demo_messages(bench)
    speaker_ids = number_values(messages.speakers)
    is_b = (random.permutation(speaker_ids.max() + 1) % 2)[speaker_ids]
    columns = {"year": messages.years, source_column: messages.speakers}
    texts = random_excerpts(messages.texts, 1700, random)
    path = write_table(bench, **columns, side=np.where(is_b, "b", "a"), text=texts)
    return [path], {"by": "side"}


# Each case's function, and the keywords, if any, whose safe defaults it needs.
NOTHING_DIFFERS = {
    "Equal sides": (_equal_sides, ()),
    "Sides of 85% and 15%": (_unequal_sides, ()),
    "Paragraphs repeated, with misprints": (_repeated_paragraphs, ()),
    "No blank lines between articles": (partial(_without_blank_lines, _PARAGRAPH), ()),
    "The same, in lines of 8 words": (partial(_without_blank_lines, _EIGHT_WORDS), ()),
    "Shuffled paragraphs, on 40 dates": (partial(_dated_parts, 40, _PARAGRAPH), ()),
    "Shuffled paragraphs, on 2 dates": (partial(_dated_parts, 2, _PARAGRAPH), ()),
    "Shuffled runs of 20 words, on 2 dates": (partial(_dated_parts, 2, _TWENTY_WORDS), ()),
    "16 authors": (_authors, ("cluster",)),
    "A column that follows the year": (_side_that_follows_year, ("control",)),
    "Presidents": (partial(_speakers_at_random, "speaker"), ("cluster", "control")),
    "Presidents, in a column called x": (partial(_speakers_at_random, "x"), ("cluster", "control")),
}


def _p_of_named_words(path, model, keywords, words, random):
    """The p-values of some of the `words`, when they are asked about five at a time."""
    study = robustgram.Study(path, model=model)  # so that the table is read only once
    p_values = []
    for named in random.choice(words, (_QUESTIONS_PER_RUN, 5), replace=False).tolist():
        p_values += [change.p for change in study.compare(words=named, **keywords)]
    return p_values


def nulls(bench, cases=NOTHING_DIFFERS, runs=RUNS):
    """Every question is asked with no flag but those that give the groups."""
    columns = "Words", f"Runs of {runs} with a discovery", "p ≤ 0.05", "p ≤ 0.001"
    last_columns = "p ≤ 0.05 of five named words", "Discoveries without the defaults"
    print_heading("Nothing differs", "Text", *columns, *last_columns)
    model = robustgram.load(wikipedia_model(bench))
    compare = partial(robustgram.compare, model=model, threads=bench.threads)
    silence_warnings()
    for name, (make_case, needed_keywords) in cases.items():
        n_runs_with_discovery = 0
        p_values = []
        named_p_values = []
        for run in range(runs):
            random = np.random.default_rng(run)
            corpora, keywords = make_case(bench, run, random)
            result = compare(*corpora, **keywords)
            if result.discoveries > 0:
                n_runs_with_discovery += 1
            p_values += [change.p for change in result]
            if needed_keywords:
                words = [change.word for change in result]
                named_p_values += _p_of_named_words(corpora[0], model, keywords, words, random)

        named_share = ""
        discoveries_without_defaults = ""
        if needed_keywords:  # on the text of the last run
            named_share = f"{share_at_most(named_p_values, 0.05):.1%}"
            keywords |= dict.fromkeys(needed_keywords, "none")
            discoveries_without_defaults = compare(*corpora, **keywords).discoveries
        print_row(
            name,
            f"{len(p_values) // runs:,}",
            n_runs_with_discovery,
            f"{share_at_most(p_values, 0.05):.1%}",
            f"{share_at_most(p_values, 0.001):.2%}",
            named_share,
            discoveries_without_defaults,
        )
