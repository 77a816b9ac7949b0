"""Warn of signs that a text needs other options than it was given."""

from collections.abc import Sequence

from ..options import Options
from ..runtime.errors import warn
from ..text import layout
from ..text.mending import count_links
from ..text.word_rules import ELISION, LETTERS

SAMPLE = 100_000  # characters of a corpus's start in which the signs are sought
_CLOSELY = 20_000  # those of them in which words are looked at
_WORDS_FOR_A_TWIN = 2000  # Fewer twins are a few foreign names in a text of another language.


def advise(name: str, options: Options, files: str, rows: str, words: Sequence[str]) -> None:
    """`files` and `rows` are the start of its text, and `words` are all its distinct words."""
    if options.unit == "line" and (width := layout.wrapped_at(files)):
        warn(
            f"The lines of {name} look wrapped at about {width} columns, and windows stop "
            "at the end of a line. Use --unit paragraph to keep the pairs that span two."
        )
    if not options.segment and (clause := layout.unsegmented(words)):
        warn(
            f"Much of {name} is in a script without spaces, such as Chinese, Japanese or "
            f"Thai, so whole clauses like {clause[:20]!r} are taken for words. Use --segment, "
            "or a tokenizer of your own."
        )
    if options.tokenizer != "unicode":
        return
    if options.letters == "keep":
        _advise_on_letters(name, words)
    sample = f"{files[:_CLOSELY]}\n{rows[:_CLOSELY]}"
    size = len(sample.split())
    if options.links == "keep" and count_links(sample) > max(1, size / 200):
        warn(
            f"{name} is full of links, whose parts are taken for words. "
            "--links drop leaves them out."
        )
    common = sample.count("'") + sample.count("’") > max(2, size / 60)
    if options.elisions == "keep" and common and len(ELISION.findall(sample)) > max(2, size / 60):
        warn(
            f"Elision is common in {name}, and forms like l'eau, d'eau and eau are different "
            "words. --elisions split or drop makes them one."
        )
    dotless = sample.count("ı") > size / 20 and ("ş" in sample or "ğ" in sample)
    if dotless and "I" in sample and not (options.turkish or options.keep_case):
        warn(f"{name} looks Turkish, where I is the capital of ı and not of i. Give --turkish.")


def _advise_on_letters(name: str, words: Sequence[str]) -> None:
    """Warn if words are there twice, typed with letters that look alike."""
    foreign = [word for word in words if not word.isascii()]
    known = set(foreign)
    used_letters = set("".join(foreign))
    for language, (typed, usual) in LETTERS.items():
        if not (set(typed) & used_letters and set(usual) & used_letters):
            continue
        table = str.maketrans(typed, usual)
        changed = (word for word in foreign if word.translate(table) != word)
        twins = [word for word in changed if word.translate(table) in known]
        if len(twins) > len(words) / _WORDS_FOR_A_TWIN:
            warn(
                f"{name} has words such as {twins[0]!r} and {twins[0].translate(table)!r}, which "
                "look alike but are typed with different letters, and so count as two. If the text "
                f"is {language.title()}, give --letters {language} to count them as one."
            )
