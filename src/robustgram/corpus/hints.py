"""Warn of signs that a text needs other options than it was given."""

from collections.abc import Sequence

from ..options import Options
from ..runtime.errors import warn
from ..text import layout
from ..text.mending import count_links
from ..text.word_rules import ELISION, LETTERS

SAMPLE_SIZE = 100_000  # characters from the start of a corpus in which wrapped lines are sought
WORD_SAMPLE_SIZE = 20_000  # characters of its files, and of its rows, whose words are looked at

# A sign counts if it comes more often than once in so many words of the sample.
_WORDS_PER_LINK = 200
_WORDS_PER_ELISION = 60
_WORDS_PER_DOTLESS_I = 20
# A twin is a word that is also there in letters that look alike. With fewer than one in so many
# distinct words, the twins are a few foreign names in a text of another language.
_WORDS_PER_TWIN = 2000


def advise(
    name: str, options: Options, file_sample: str, row_sample: str, words: Sequence[str]
) -> None:
    """Give every hint that applies to the corpus that messages call `name`.

    `file_sample` is the start of its files' text, and `row_sample` that of its tables' rows.
    `words` are all its distinct words.
    """
    if options.unit == "line":
        _warn_of_wrapped_lines(name, file_sample)
    if not options.segment:
        _warn_of_unspaced_script(name, words)
    if options.tokenizer != "unicode":  # the remaining hints are only for this tokenizer
        return
    if options.letters == "keep":
        _warn_of_twin_letters(name, words)
    sample = f"{file_sample[:WORD_SAMPLE_SIZE]}\n{row_sample[:WORD_SAMPLE_SIZE]}"
    n_words = len(sample.split())
    if options.links == "keep":
        _warn_of_links(name, sample, n_words)
    if options.lemmas and options.column == "lemma":
        _warn_of_lemmas_twice(name)
    if options.elisions == "keep" and not options.lemmas:  # the lemma of l'eau is eau
        _warn_of_elisions(name, sample, n_words)
    if not (options.turkish or options.keep_case):
        _warn_of_turkish(name, sample, n_words)


def _warn_of_wrapped_lines(name: str, file_sample: str) -> None:
    """Warn if lines end at a fixed width, and so in the middle of sentences."""
    width = layout.wrapped_at(file_sample)
    if width:
        warn(
            f"The lines of {name} look wrapped at about {width} characters, so they break in the "
            "middle of sentences. A word's context stops at the end of its line, so some context "
            "is lost. Give --unit paragraph to read the lines of each paragraph together."
        )


def _warn_of_unspaced_script(name: str, words: Sequence[str]) -> None:
    """Warn if many of the words are whole clauses of a script without spaces."""
    clause = layout.unsegmented(words)
    if clause:
        warn(
            f"Much of {name} is in a script without spaces, such as Chinese, Japanese or Thai, so "
            f"a whole clause like {clause[:20]!r} is read as one word. Give --segment to split the "
            "clauses into words, or use a tokenizer of your own in Python."
        )


def _warn_of_twin_letters(name: str, words: Sequence[str]) -> None:
    """Warn if words are there twice, typed with letters that look alike."""
    non_ascii_words = [word for word in words if not word.isascii()]
    word_set = set(non_ascii_words)
    used_letters = set("".join(non_ascii_words))
    for language, (variant_letters, usual_letters) in LETTERS.items():
        if used_letters.isdisjoint(variant_letters) or used_letters.isdisjoint(usual_letters):
            continue
        to_usual = str.maketrans(variant_letters, usual_letters)
        variants = (word for word in non_ascii_words if word.translate(to_usual) != word)
        twins = [word for word in variants if word.translate(to_usual) in word_set]
        if len(twins) > len(words) / _WORDS_PER_TWIN:
            example = twins[0]
            warn(
                f"{name} has words such as {example!r} and {example.translate(to_usual)!r}, which "
                "look alike but are typed with different letters, and so count as two different "
                f"words. If the text is {language.title()}, give --letters {language} to count "
                "them as one."
            )


def _warn_of_lemmas_twice(name: str) -> None:
    warn(
        f"--column lemma reads the lemmas that {name} already has, and --lemmas then looks those "
        "up again, which may merge words that the file tells apart. Leave out --lemmas."
    )


def _warn_of_links(name: str, sample: str, n_words: int) -> None:
    if count_links(sample) > max(1, n_words / _WORDS_PER_LINK):
        warn(
            f"{name} has many links to web pages. Their parts, such as 'www' and 'com', are read "
            "as words, and become the context of real words. Give --links drop to leave the links "
            "out."
        )


def _warn_of_elisions(name: str, sample: str, n_words: int) -> None:
    """Warn if forms such as l'eau are common. Apostrophes are counted first, which is quicker."""
    threshold = max(2, n_words / _WORDS_PER_ELISION)
    n_apostrophes = sample.count("'") + sample.count("’")
    if n_apostrophes > threshold and len(ELISION.findall(sample)) > threshold:
        warn(
            f"Elision is common in {name}: forms like l'eau, d'eau and eau count as three "
            "different words, so a question about eau misses many of its uses. Give --elisions "
            "split to read l'eau as the two words l and eau, or --elisions drop to read it as eau."
        )


def _warn_of_turkish(name: str, sample: str, n_words: int) -> None:
    """Warn if the text looks Turkish, and has a capital I that would be lower-cased wrongly."""
    has_many_dotless = sample.count("ı") > n_words / _WORDS_PER_DOTLESS_I
    has_turkish_consonant = "ş" in sample or "ğ" in sample
    if has_many_dotless and has_turkish_consonant and "I" in sample:
        warn(
            f"{name} looks Turkish, where I is the capital of ı and not of i. A word with a "
            "capital I is therefore misspelt when it is put in lower case, and counts as another "
            "word. Give --turkish to follow the Turkish rule."
        )
