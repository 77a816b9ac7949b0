"""What a file that is read as plain text seems to be."""

import csv
import re

from .transcripts import TIMING, message_heading

_OPENINGS = [
    (r'<doc id="[^"]*" url=', "wiki", "WikiExtractor's output"),
    (r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head>|body)", "html", "HTML"),
    (r"<\?xml|<!DOCTYPE|<TEI|<teiCorpus", "xml", "XML"),
    (r"\{\\rtf", "rtf", "RTF"),
    (r"%PDF-", "pdf", "a PDF"),
    (r"WEBVTT", "vtt", "subtitles"),
    (r'\{\s*"[^"\n]*"\s*:[^\n]*\}[ \t]*\n\{|\["[^\n]*\]\n\["', "jsonl", "JSON Lines"),
    (r'(\[\s*)?\{\s*"[^"\n]*"\s*:', "json", "JSON"),
]
_TAG = re.compile(r"</(?:p|div|span|a|li|td|h\d|b|i|em)>|<br ?/?>", re.IGNORECASE)
_CLOSING = re.compile(r"</[A-Za-z][\w:-]*>")
_TAGGED = re.compile(r"\S+(?:/[A-Za-z.,:$'`][^\s/]{0,9}|_[A-Z.,:$'`][^\s_a-z]{0,9})")
_SECOND_BYTE = "[\x80-\x9f¡-¿€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_GARBLED = re.compile(f"â€|Â\xa0|Ã{_SECOND_BYTE}|â\x80|[ÐÑÎÏØÙ×]{_SECOND_BYTE}[ÐÑÎÏØÙ×]")
_NAME = re.compile(r"(\w[\w.-]{0,30}( \w+)?)?")


def _table(lines: list[str]) -> tuple[str, str] | None:
    tabs = {line.lstrip("\t").count("\t") for line in lines[1:]}
    if len(lines) > 2 and len(tabs) == 1 and 0 < lines[0].count("\t") in tabs:
        return "tsv", "a table"
    for delimiter in ",;":
        header, *rows = csv.reader(lines[:30], delimiter=delimiter)
        even = rows[1:] and all(len(row) == len(header) > 1 for row in rows)
        if even and (all(map(_NAME.fullmatch, header)) or f'"{delimiter}"' in lines[0]):
            return "csv", "a table"
    return None


def garbled(text: str) -> bool:
    """Whether a text's start has several signs of UTF-8 that was read as Windows-1252."""
    start = "" if text.isascii() else text[:4000]
    return any(first in start for first in "ÂÃâÐÎØ×") and len(_GARBLED.findall(start)) > 1


def looks_like(text: str) -> tuple[str, str] | None:
    """A format's name and description, judging by the start of a text."""
    start = text[:8000].lstrip()
    lines = [line for line in start.split("\n") if line.strip()]
    lines = lines[:-1] if len(text) > 8000 and lines[1:] else lines  # the last may be cut
    if not lines:
        return None
    rows = [line for line in lines if line[0] not in "#<"]
    if rows and all(line.count("\t") == 9 and line[0].isdecimal() for line in rows):
        return "conllu", "CoNLL-U"
    single = all(" " not in line.partition("\t")[0] and "</" not in line for line in rows)
    if rows and single and {"<s>", "</s>", "</sentence>"} & {*lines}:
        return "vrt", "vertical text"
    for pattern, name, description in _OPENINGS:
        if re.match(pattern, start):
            return name, description
    if sum(bool(TIMING.match(line)) for line in lines) * 6 > len(lines):
        return "srt", "subtitles"
    messages = [bool(message_heading(line)) for line in lines]
    if messages[0] and sum(messages) * 3 > len(lines):
        return "chat", "a chat log, with dates and names"
    words = start.split()
    tagged = [bool(_TAGGED.fullmatch(word)) for word in words[:200]]
    if sum(tagged) > 0.8 * len(tagged):
        return ("tagged", "words with their tags") if "://" not in start else None
    if len(_TAG.findall(start)) > max(1, len(words) // 200):
        return "html", "HTML"
    if start[0] == "<" and len({*_CLOSING.findall(start)} - {"</s>"}) > 1:
        return "xml", "XML"
    return _table(lines)
