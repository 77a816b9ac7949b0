"""Guess what a file really is when it is read as plain text, so that the user can be warned."""

import csv
import re
from typing import NamedTuple

from .chat import message_heading
from .subtitles import TIMING


class Guess(NamedTuple):
    format: str  # the value to give --format
    description: str  # for messages


_CHARACTERS_SAMPLED = 8000
_HTML = Guess("html", "HTML")
_XML = Guess("xml", "XML")
# How files of each format begin. The first pattern that matches decides.
_OPENINGS = [
    (r'<doc id="[^"]*" url=', Guess("wiki", "WikiExtractor's output")),
    (r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head>|body)", _HTML),
    (r"<\?xml|<!DOCTYPE|<TEI|<teiCorpus", _XML),
    (r"\{\\rtf", Guess("rtf", "RTF")),
    (r"%PDF-", Guess("pdf", "a PDF")),
    (r"WEBVTT", Guess("vtt", "subtitles")),
    # A whole object or list of strings on the first line, and the start of another on the second.
    (r'\{\s*"[^"\n]*"\s*:[^\n]*\}[ \t]*\n\{|\["[^\n]*\]\n\["', Guess("jsonl", "JSON Lines")),
    (r'(\[\s*)?\{\s*"[^"\n]*"\s*:', Guess("json", "JSON")),  # {"text": or [{"text":
]
_HTML_TAG = re.compile(r"</(?:p|div|span|a|li|td|h\d|b|i|em)>|<br ?/?>", re.IGNORECASE)
_END_TAG = re.compile(r"</[A-Za-z][\w:-]*>")  # of any element
# heron/nn, heron/NN or heron_NN
_TAGGED_WORD = re.compile(r"\S+(?:/[A-Za-z.,:$'`][^\s/]{0,9}|_[A-Z.,:$'`][^\s_a-z]{0,9})")
_COLUMN_NAME = re.compile(r"(\w[\w.-]{0,30}( \w+)?)?")  # at most two words, such as "Date sent"

# UTF-8 that was read as Windows-1252: â€™ for ’, Ã© for é, or Ð¼Ð¸ for ми.
_SECOND_BYTE = "[\x80-\x9f¡-¿€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = re.compile(f"â€|Â\xa0|Ã{_SECOND_BYTE}|â\x80|[ÐÑÎÏØÙ×]{_SECOND_BYTE}[ÐÑÎÏØÙ×]")
_MOJIBAKE_FIRST_BYTES = "ÂÃâÐÎØ×"  # which are quicker to seek than the pattern
_MOJIBAKE_SAMPLED = 4000  # characters


def is_mojibake(text: str) -> bool:
    """Whether a text's start has several signs of UTF-8 that was read as Windows-1252."""
    if text.isascii():
        return False
    sample = text[:_MOJIBAKE_SAMPLED]
    if not any(character in sample for character in _MOJIBAKE_FIRST_BYTES):
        return False
    return len(_MOJIBAKE.findall(sample)) > 1


def looks_like(text: str) -> Guess | None:
    """The format that the start of a text seems to be in, or None for plain text."""
    sample = text[:_CHARACTERS_SAMPLED].lstrip()
    lines = [line for line in sample.split("\n") if line.strip()]
    if len(text) > _CHARACTERS_SAMPLED and len(lines) > 1:
        lines.pop()  # the last line may be cut
    if not lines:
        return None
    if _is_conllu(lines):
        return Guess("conllu", "CoNLL-U")
    if _is_vertical(lines):
        return Guess("vrt", "vertical text")
    for pattern, guess in _OPENINGS:
        if re.match(pattern, sample):
            return guess
    if _is_srt(lines):
        return Guess("srt", "subtitles")
    if _is_chat(lines):
        return Guess("chat", "a chat log, with dates and names")
    if _is_tagged(sample):
        has_links = "://" in sample  # a link's last slash looks like the start of a tag
        return None if has_links else Guess("tagged", "words with their tags")
    if _is_html(sample):
        return _HTML
    if _is_xml(sample):
        return _XML
    if _is_tsv(lines):
        return Guess("tsv", "a table")
    if _is_csv(lines, ",") or _is_csv(lines, ";"):
        return Guess("csv", "a table")
    return None


def _word_rows(lines: list[str]) -> list[str]:
    """The lines that are neither comments nor tags."""
    return [line for line in lines if not line.startswith(("#", "<"))]


def _is_conllu(lines: list[str]) -> bool:
    """Whether every row has ten columns, and starts with a digit."""
    rows = _word_rows(lines)
    return bool(rows) and all(row.count("\t") == 9 and row[0].isdecimal() for row in rows)


def _is_vertical(lines: list[str]) -> bool:
    """Whether sentences have tags on their own lines, and every row starts with a single word."""
    rows = _word_rows(lines)
    if not rows or {"<s>", "</s>", "</sentence>"}.isdisjoint(lines):
        return False
    return all(" " not in row.partition("\t")[0] and "</" not in row for row in rows)


def _is_srt(lines: list[str]) -> bool:
    """Whether over a sixth of the lines give a cue's times."""
    n_timings = sum(1 for line in lines if TIMING.match(line))
    return 6 * n_timings > len(lines)


def _is_chat(lines: list[str]) -> bool:
    """Whether the first line starts a message, and over a third of all lines do."""
    if not message_heading(lines[0]):
        return False
    n_messages = sum(1 for line in lines if message_heading(line))
    return 3 * n_messages > len(lines)


def _is_tagged(sample: str) -> bool:
    """Whether over 80% of the first 200 words have a tag attached."""
    words = sample.split()[:200]
    n_tagged = sum(1 for word in words if _TAGGED_WORD.fullmatch(word))
    return n_tagged > 0.8 * len(words)


def _is_html(sample: str) -> bool:
    """Whether there are several of HTML's common tags, and over one in 200 words."""
    n_words = len(sample.split())
    return len(_HTML_TAG.findall(sample)) > max(1, n_words // 200)


def _is_xml(sample: str) -> bool:
    """Whether the text starts with a tag, and has end tags of several kinds."""
    end_tags = set(_END_TAG.findall(sample)) - {"</s>"}  # plain text may mark its sentences so
    return sample[0] == "<" and len(end_tags) > 1


def _is_tsv(lines: list[str]) -> bool:
    """Whether two or more rows all have as many tabs as the header. Indentation does not count."""
    n_header_tabs = lines[0].count("\t")
    tab_counts = {line.lstrip("\t").count("\t") for line in lines[1:]}
    return len(lines) > 2 and n_header_tabs > 0 and tab_counts == {n_header_tabs}


def _is_csv(lines: list[str], delimiter: str) -> bool:
    """Whether the first 30 lines make rows of one width, under a header of names or quotes."""
    header, *rows = csv.reader(lines[:30], delimiter=delimiter)
    if len(rows) < 2 or len(header) < 2:
        return False
    if any(len(row) != len(header) for row in rows):
        return False
    has_quoted_header = f'"{delimiter}"' in lines[0]
    return has_quoted_header or all(_COLUMN_NAME.fullmatch(name) for name in header)
