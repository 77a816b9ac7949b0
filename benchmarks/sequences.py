"""Next items in logs of three shapes, and classifiers over the vectors of texts."""

import lzma
import re
import warnings

import numpy as np
from harness import print_heading, print_row, tokenize

import robustgram

_SENTENCE_BREAK = re.compile(r"(?<=\.)\s")  # the space after a full stop
# The words with which a sentence may open, in six classes.
_OPENINGS = "in on after during by", "he his she", "it this", "these they", "however while", "a an"


def _purchases(data):
    """Each customer's items less the last, and each customer's step to that last item."""
    with lzma.open(data / "events/retail-train.txt.xz", "rt") as lines:
        log = [line.split() for line in lines]
    test_lines = (data / "events/retail-test.txt").read_text().splitlines()
    return log, [line.split() for line in test_lines]


def _short_sessions(log, random):
    """The log's sequences cut into sessions of about four items, in a random order."""
    sessions = []
    for items in log:
        cuts = np.cumsum(1 + random.geometric(0.35, len(items)))
        parts = np.split(items, cuts[cuts < len(items)])
        sessions += [part.tolist() for part in parts if len(part) > 1]
    random.shuffle(sessions)
    return sessions


def _loosely_ordered(log, random):
    """A thousand long sequences without repeats, in which each item has moved some eight places."""
    sequences = []
    for items in log:
        distinct_items = list(dict.fromkeys(items))
        n_items = len(distinct_items)
        if n_items >= 40:
            positions = np.arange(n_items) + random.normal(0, 8, n_items)
            sequences.append([distinct_items[index] for index in np.argsort(positions)])
    return sequences[:1000]


def _logs(data):
    """For each log, its name, the sequences to train on, and the sequences to predict."""
    log, last_steps = _purchases(data)
    yield "Purchases", log, last_steps

    random = np.random.default_rng(0)
    sessions = _short_sessions(log, random)
    session_ends = [session[-2:] for session in sessions[-5000:]]
    for n_sessions in (20_000, 3_000):
        yield f"{n_sessions:,} short sessions", sessions[:n_sessions], session_ends

    sequences = _loosely_ordered(log, random)
    beginnings = [items[:-4] for items in sequences]
    last_four_steps = [items[-5:] for items in sequences]
    yield "Long, loosely ordered", beginnings, last_four_steps


def events(bench):
    """How well vectors predict the next item, beside co-occurrence counts and popularity."""
    columns = "Events", "Items", "Window", "Vectors", "Co-occurrence", "Popularity"
    print_heading("Recall@10 of the next item", "Log", *columns)
    for name, log, test_sequences in _logs(bench.data):
        model = robustgram.train(log, threads=bench.threads)
        with warnings.catch_warnings(action="ignore"):  # the table shows who wins
            result = robustgram.next_item(model, test_sequences)
        print_row(
            name,
            f"{sum(map(len, log)):,}",
            f"{len(model):,}",
            model.options["window"],
            100 * result.recall,
            100 * result.cooccurrence_recall,
            100 * result.popular_recall,
        )


def _sentences(articles):
    """The tokens of each sentence of over five words, with the number of its article."""
    sentences = []
    for article_number, article in enumerate(articles):
        for sentence in _SENTENCE_BREAK.split(article):
            tokens = tokenize(sentence)
            if len(tokens) > 5:
                sentences.append((tokens, article_number))
    return sentences


def _classification_tasks(bench):
    """The examples of three tasks, by name. An example is a list of tokens and its class."""
    with bench.raw().open(encoding="utf-8") as file:
        first_articles = file.read(12_000_000).split("\n\n")
    articles = [text for text in first_articles if len(text) > 40_000][:30]
    sentences = _sentences(articles)

    class_of_opening = {}
    for class_number, words in enumerate(_OPENINGS):
        class_of_opening |= dict.fromkeys(words.split(), class_number)
    by_opening = [
        (tokens[:10], class_of_opening[tokens[0]])
        for tokens, _ in sentences
        if tokens[0] in class_of_opening
    ]
    by_article = [(tokens[:12], article_number) for tokens, article_number in sentences[::2]]

    passages = []
    for article_number, article in enumerate(articles):
        tokens = tokenize(article)
        passages += [(tokens[start : start + 150], article_number) for start in range(0, 3000, 150)]
    return {
        "10 words, by how they open": by_opening,
        "12 words, by article": by_article[:4000],
        "150 words, by article": passages,
    }


def classes(bench):
    """The accuracy of a classifier over `Vectorizer` with each smoothing, and over TF-IDF."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    print_heading("Accuracy of a classifier", "Texts", "Number", "auto", "None", "1e-3", "TF-IDF")
    for name, examples in _classification_tasks(bench).items():
        np.random.default_rng(0).shuffle(examples)
        texts, labels = zip(*examples, strict=True)
        n_training = len(examples) * 2 // 3
        model = robustgram.train(texts[:n_training], threads=bench.threads)
        vectorizers = [
            robustgram.Vectorizer(model=model, smoothing=smoothing)
            for smoothing in ("auto", None, 1e-3)
        ]
        vectorizers.append(TfidfVectorizer(analyzer=list))  # the texts are lists of tokens already
        accuracies = []
        for vectorizer in vectorizers:
            pipeline = make_pipeline(vectorizer, LogisticRegression())
            with warnings.catch_warnings(action="ignore"):  # a short text may have no known word
                pipeline.fit(texts[:n_training], labels[:n_training])
                accuracies.append(pipeline.score(texts[n_training:], labels[n_training:]))
        print_row(name, f"{len(texts):,}", *(f"{accuracy:.0%}" for accuracy in accuracies))
