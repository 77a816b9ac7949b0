"""Read text that is interleaved with headings: subtitles, chat logs and WikiExtractor's output."""

import re
from itertools import groupby, islice

from ..files import lines_of
from ..mending import decode_entities
from .annotated import attributes_of
from .job import Job, Pieces, Start

TIMING = re.compile(r"\s*(?:\d+:)?\d+:\d+(?:[.,:]\d+)?\s*-->")
# A message as WhatsApp saves it, on an iPhone and on Android. Its own notices have no author.
MESSAGE = re.compile(
    r"\u200e?\[?(?P<date>\d{1,4}[./-]\d\d?[./-]\d{1,4}),?\s+(?P<time>\d\d?[:.]\d\d(?:[:.]\d\d)?"
    r"(?:\s?[APap]\.?\s?[Mm]\.?)?)(?:\]\s|\s-\s)(?:(?P<author>[^:]{1,60}):\s)?"
)
_MOST_LINES = 100_000
_STYLING = re.compile(r"<rt>[^<]*</rt>|</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_RUBY = re.compile(r"<rt>[^<]*")  # a reading, whose end tag may be left out
_NOTE = re.compile(r"\[\[.*?\]\]")
_SOUND = re.compile(r"\[[^\[\]]*\]")
_NOTICE = re.compile(r"\u200e.*|<[^<>]*>|This message was deleted|You deleted this message")


def _is_blank(job: Job, line: str) -> bool:
    """In WebVTT a line of one space belongs to its cue, and YouTube's captions are full of them."""
    return line.isspace() and not (line == " \n" and job.entry.suffix != ".srt")


def read_subtitles(job: Job) -> Pieces:
    """A line for each cue of SRT or WebVTT."""
    cues, before, numbered = 0, "", enumerate(lines_of(job.short_lined()), 1)
    for blank, group in groupby(numbered, lambda line: _is_blank(job, line[1])):
        numbers, lines = zip(*islice(group, _MOST_LINES + 1), strict=True)
        if len(lines) > _MOST_LINES and not blank:
            raise job.broken(numbers[0], f"over {_MOST_LINES:,} lines follow with no blank one")
        timings = [at for at, line in enumerate(lines) if TIMING.match(line)]
        if blank or (not timings and lines[0].startswith(("WEBVTT", "NOTE", "STYLE", "REGION"))):
            continue
        if not (timings or cues):
            raise job.broken(numbers[0], f"{lines[0].strip()[:40]!r} is no cue with its times")
        cues += len(timings)
        # A blank line may be missing between two cues, or may stand inside one.
        for start, stop in zip(timings or [-1], [*timings[1:], len(lines)], strict=True):
            stop -= stop < len(lines) and lines[stop - 1].strip().isdecimal()
            own = (_RUBY.sub("", x) for x in lines[start + 1 : stop])
            said = [_STYLING.sub("", line).strip() for line in own]
            if said[1:] and said[0] == before:  # captions that roll up repeat their last line
                job.left_out("a repeated caption")
                del said[0]
            before = next(filter(None, said[::-1]), before)
            text, sounds = _SOUND.subn("", " ".join(said))
            job.left_out("a sound in brackets", sounds)
            if text := decode_entities(text).strip():
                yield text + "\n"


def read_chat(job: Job) -> Pieces:
    """A document for each message, with its author, date and time."""
    started = False
    for number, line in enumerate(job.lines(), 1):
        if found := MESSAGE.match(line):
            started, line = True, line[found.end() :]
            if not found["author"] or _NOTICE.fullmatch(line.strip()):
                job.left_out("a notice or attachment")
                continue
            yield Start(found.groupdict())
        elif not started and line.strip():
            raise job.broken(number, f"{line.strip()[:40]!r} is no message with its date and time")
        if started:
            yield line.replace("<This message was edited>", "")


def read_keyed(job: Job) -> Pieces:
    """A speech on each line, after its ID and a tab, as in ParlaMint. Notes are in [[brackets]]."""
    for number, line in enumerate(filter(str.strip, job.lines())):
        key, tab, text = line.partition("\t")
        if tab:
            yield Start({"id": key}, part=number > 0)
        text, notes = _NOTE.subn(" ", text if tab else key)
        job.left_out("a note in double brackets", notes)
        yield text.rstrip("\n") + "\n\n"


def read_wiki(job: Job) -> Pieces:
    """A document for each <doc>, with its id, url and title."""
    for line in job.lines():
        if line.startswith("<doc ") and line.rstrip().endswith(">"):
            yield Start(attributes_of(line))
        elif line.rstrip() != "</doc>":
            yield decode_entities(line)
