"""The precision and recall of `variants`, on old texts that scholars have normalised.

    python benchmarks/variants.py FOLDER...

Each folder is one corpus. Its .txt files have a token on each line: the old spelling, a tab, and
the modern one. They mark no documents, so each file is cut into documents of 1,000 tokens.
"""

import sys
import warnings
from collections import Counter, defaultdict
from pathlib import Path

import robustgram
from robustgram.analysis.senses.spelling.letters import WordList
from robustgram.analysis.study.holder import data_of

_DOCUMENT_TOKENS = 1000
_FREQUENT = 10  # uses of each form, in the pairs on which recall is measured


def read_tokens(path):
    """Each token of a file as (old, modern)."""
    rows = (line.split("\t") for line in path.read_text("utf-8").split("\n"))
    return [tuple(row) for row in rows if len(row) == 2 and all(row)]


def documents_of(tokens):
    for start in range(0, len(tokens), _DOCUMENT_TOKENS):
        yield " ".join(old for old, _ in tokens[start : start + _DOCUMENT_TOKENS])


def modern_spellings(tokens, word_rules):
    """For each word of the corpus, the modern spelling that it is given most often."""
    times_given = defaultdict(Counter)
    for (old, modern), count in Counter(tokens).items():
        words = word_rules.tokenize(old)
        if len(words) == 1:
            times_given[words[0]][modern.lower()] += count
    return {word: counts.most_common(1)[0][0] for word, counts in times_given.items()}


def share(pairs, right_pairs):
    """How many of the pairs are among the right ones, as text."""
    if not pairs:
        return "-"
    return f"{len(pairs & right_pairs) / len(pairs):.0%} of {len(pairs):,}"


def measure(folder):
    """The cells of one corpus's row."""
    files = [read_tokens(path) for path in sorted(folder.glob("*.txt"))]
    study = robustgram.Study([text for tokens in files for text in documents_of(tokens)])
    corpus = data_of(study).corpus
    modern = modern_spellings([token for tokens in files for token in tokens], corpus.word_rules)

    def are_one_word(pair):
        word, other = pair
        return word in modern and modern[word] == modern.get(other)

    frequent_words = corpus.keys[: (corpus.counts >= _FREQUENT).sum()]
    similar = set()  # the frequent pairs that are spelt almost alike, whether variants or not
    for pairs in WordList(frequent_words).pairs_by_change().values():
        for pair in pairs:
            similar.add(frozenset([corpus.keys[pair.first_id], corpus.keys[pair.second_id]]))
    suggested = {frozenset([row.word, row.variant]) for row in study.variants()}
    right = set(filter(are_one_word, suggested | similar))
    return [
        folder.name,
        f"{len(corpus.ids):,}",
        share(suggested, right),
        share(suggested & similar, right),
        share(similar, right),
        share(similar & right, suggested),
    ]


def main():
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    print("| Corpus | Tokens | Precision | Of frequent pairs | By letters alone | Recall |")
    print("|---|---|---|---|---|---|")
    for folder in sys.argv[1:]:
        print(f"| {' | '.join(measure(Path(folder)))} |")


if __name__ == "__main__":
    main()
