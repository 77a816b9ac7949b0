"""Read text that is interleaved with headings: subtitles, chat logs and WikiExtractor's output."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, groupby, islice

import regex

from ..files import lines_of
from ..mending import decode_entities
from .annotated import attributes_of
from .job import Job, Pieces, Start

TIMING = re.compile(r"\s*(?:\d+:)?\d+:\d+(?:[.,:]\d+)?\s*-->")
# A message as WhatsApp saves it, on an iPhone and on Android. Its own notices have no author.
_MESSAGE = re.compile(
    r"\u200e?\[?(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?[,،]?\s+"
    r"(?P<time>(?:[^\W\d]{1,8}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\W\d][^\d\]:–-]{0,12}?)?)"
    r"(?:\]\s|\s[-–]\s)(?:(?P<author>[^:\"“]{1,60}):\s)?"
)
_DIRECTION_MARKS = re.compile("[\u200f\u061c\u202a-\u202e]")
_SHORT_YEAR = re.compile(r"^(\d\d?\D+\d\d?\D+)(\d\d)$")
_ATTACHMENT = re.compile(
    r"(?i).+\.(?:jpe?g|png|gif|webp|heic|mp[34]|mov|opus|ogg|m4a|aac|pdf|docx?|xlsx?|pptx?|vcf|zip)"
    r" \([^()]+\)"
)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_NAME = re.compile(r"([^\W\d][^\s:]*(?:\s[^\s:]+){0,5}):\s")
_LABEL = regex.compile(r"[-–]?\s*(\p{Lu}[\p{Lu}\d .'-]{1,30}):\s")  # as in subtitles for the deaf
_CUES_LOOKED_AT = 200  # for whether they start with their speakers' names
_MOST_LINES = 100_000
_STYLING = re.compile(r"<rt>[^<]*</rt>|</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_RUBY = re.compile(r"<rt>[^<]*")  # a reading, whose end tag may be left out
_NOTE = re.compile(r"\[\[.*?\]\]")
_SOUND = re.compile(r"\[[^\[\]]*\]")
_NOTICE = re.compile(
    r"\u200e.*|<[^<>]*>|This message was deleted|You deleted this message"
    r"|null|Missed (?:voice|video) call"
)


def _is_blank(job: Job, line: str) -> bool:
    """In WebVTT a line of one space belongs to its cue, and YouTube's captions are full of them."""
    return line.isspace() and not (line == " \n" and job.entry.suffix != ".srt")


def _cues(job: Job) -> Iterator[list[str]]:
    """The lines of each cue, without its number and times."""
    has_begun = False
    numbered = enumerate(lines_of(job.short_lined()), 1)
    for blank, group in groupby(numbered, lambda line: _is_blank(job, line[1])):
        numbers, lines = zip(*islice(group, _MOST_LINES + 1), strict=True)
        if len(lines) > _MOST_LINES and not blank:
            raise job.broken(numbers[0], f"over {_MOST_LINES:,} lines follow with no blank one")
        timings = [at for at, line in enumerate(lines) if TIMING.match(line)]
        if blank or (not timings and lines[0].startswith(("WEBVTT", "NOTE", "STYLE", "REGION"))):
            continue
        if not (timings or has_begun):
            raise job.broken(numbers[0], f"{lines[0].strip()[:40]!r} is no cue with its times")
        has_begun = True
        # A blank line may be missing between two cues, or may stand inside one.
        for start, stop in zip(timings or [-1], [*timings[1:], len(lines)], strict=True):
            if stop < len(lines) and lines[stop - 1].strip().isdecimal():
                stop -= 1  # the next cue's number
            yield list(lines[start + 1 : stop])


def _turns(job: Job) -> Iterator[tuple[str, str]]:
    """The speaker and the text of each cue, or of each voice in it. The speaker may be ""."""
    last_line = ""
    for cue in _cues(job):
        lines = []  # each with its voice
        voice = ""
        for line in cue:
            tagged = _VOICE.search(line)
            if tagged:
                voice = decode_entities(tagged[1]).strip()
            text = _STYLING.sub("", _RUBY.sub("", line)).strip()
            label = _LABEL.match(text)
            if label:
                voice = label[1]
                text = text[label.end() :]
            lines.append((voice, text))
        if len(lines) > 1 and lines[0][1] == last_line:  # captions that roll up repeat a line
            job.left_out("a repeated caption")
            del lines[0]
        last_line = next((text for _, text in reversed(lines) if text), last_line)
        for voice, spoken in groupby(lines, lambda line: line[0]):
            text, sounds = _SOUND.subn("", " ".join(line for _, line in spoken))
            job.left_out("a sound in brackets", sounds)
            text = decode_entities(text).strip()
            if text:
                yield voice, text


def read_subtitles(job: Job) -> Pieces:
    """A line for each cue of SRT or WebVTT, and a speech wherever another `speaker` begins.

    Teams marks speakers with <v Name>. Zoom puts the name and a colon before each cue.
    """
    turns = _turns(job)
    first_turns = list(islice(turns, _CUES_LOOKED_AT))
    named = sum(bool(_NAME.match(text)) for voice, text in first_turns if not voice)
    starts_with_names = named > max(1, len(first_turns) / 2)
    last_speaker = ""
    for speaker, text in chain(first_turns, turns):
        name = _NAME.match(text) if starts_with_names and not speaker else None
        if name:
            speaker = " ".join(name[1].split())
            text = text[name.end() :]
        if speaker != last_speaker:
            yield Start({"speaker": speaker}, part=True)
            last_speaker = speaker
        yield text + "\n"


def message_heading(line: str) -> re.Match[str] | None:
    """The date, time and author with which a chat's message starts."""
    return _MESSAGE.match(line if line.isascii() else _DIRECTION_MARKS.sub("", line))


def _message_cells(heading: re.Match[str]) -> dict[str, str]:
    def in_latin_digits(text: str) -> str:
        return "".join(str(unicodedata.decimal(letter, letter)) for letter in text)

    date = _SHORT_YEAR.sub(r"\g<1>20\2", in_latin_digits(heading["date"]))  # no chat is older
    time = in_latin_digits(heading["time"]).replace("ص", "am").replace("م", "pm")
    return {"date": date, "time": time, "author": heading["author"]}


def read_chat(job: Job) -> Pieces:
    """A document for each message, with its author, date and time."""
    has_begun = False
    waiting: Start | None = None  # an attachment is a message only if a caption follows
    attached = ""  # the name of the last attachment, which a document's next line repeats
    for number, line in enumerate(job.lines(), 1):
        if attached and line.strip() == attached:
            continue
        heading = message_heading(line)
        if heading:
            has_begun = True
            line = heading.string[heading.end() :]
            waiting = Start(_message_cells(heading)) if heading["author"] else None
            text = line.strip()
            attached = text.rpartition(" (")[0] if _ATTACHMENT.fullmatch(text) else ""
            if not waiting or _NOTICE.fullmatch(text) or attached:
                job.left_out("a notice or attachment")
                continue
        elif not has_begun and line.strip():
            raise job.broken(number, f"{line.strip()[:40]!r} is no message with its date and time")
        if waiting and (heading or line.strip()):
            yield waiting
            waiting = None
        if has_begun:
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
