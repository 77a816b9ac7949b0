"""Read subtitles and the transcripts of meetings, in SRT or WebVTT.

A cue is one caption: perhaps a number, then a line with its times, and then its lines of text.
A turn is what one speaker says within one cue.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from operator import itemgetter

import regex

from ..files import lines_of
from ..mending import decode_entities
from .job import DocumentStart, Pieces, ReadJob

TIMING = re.compile(r"\s*(?:\d+:)?\d+:\d+(?:[.,:]\d+)?\s*-->")  # 00:00:01,000 -->
_NON_CUE_OPENINGS = "WEBVTT", "NOTE", "STYLE", "REGION"
_MOST_LINES = 100_000  # between two blank lines
_TURNS_SAMPLED = 200  # to see whether they start with their speakers' names

# Three ways of naming a speaker.
_VOICE_TAG = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")  # <v Ann Lee>, as Teams writes
_NAME_PREFIX = re.compile(r"([^\W\d][^\s:]*(?:\s[^\s:]+){0,5}):\s")  # Ann Lee: as Zoom writes
# - ANN: as in subtitles for the deaf
_CAPITAL_LABEL = regex.compile(r"[-–]?\s*(\p{Lu}[\p{Lu}\d .'-]{1,30}):\s")

# What is not speech: tags such as <i>, times such as <00:01.500>, and codes such as {\an8}.
_STYLING = re.compile(r"<rt>[^<]*</rt>|</?[A-Za-z][^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}")
_RUBY = re.compile(r"<rt>[^<]*")  # a pronunciation, as in <rt>とう, whose end tag may be left out
_SOUND = re.compile(r"\[[^\[\]]*\]")  # [door slams]


def read_subtitles(job: ReadJob) -> Pieces:
    """Yield a line for each cue, and start a speech wherever another `speaker` begins.

    Words before a colon are taken for a name only if most of the first turns start that way.
    """
    turns = _turns(job)
    first_turns = list(islice(turns, _TURNS_SAMPLED))
    n_named = sum(1 for speaker, text in first_turns if not speaker and _NAME_PREFIX.match(text))
    has_name_prefixes = n_named > max(1, len(first_turns) / 2)
    last_speaker = ""
    for speaker, text in chain(first_turns, turns):
        prefix = _NAME_PREFIX.match(text) if has_name_prefixes and not speaker else None
        if prefix:
            speaker = " ".join(prefix[1].split())
            text = text[prefix.end() :]
        if speaker != last_speaker:
            yield DocumentStart({"speaker": speaker}, part=True)
            last_speaker = speaker
        yield text + "\n"


def _turns(job: ReadJob) -> Iterator[tuple[str, str]]:
    """The speaker and the text of each cue, or of each voice in a cue. The speaker may be ""."""
    last_line = ""
    for cue in _cues(job):
        lines = _lines_with_speakers(cue)
        # Where captions roll up the screen, a cue's first line repeats the last line before it.
        if len(lines) > 1 and lines[0][1] == last_line:
            job.left_out("a repeated caption")
            del lines[0]
        for _, line in lines:
            if line:
                last_line = line
        for speaker, turn in groupby(lines, itemgetter(0)):
            text = " ".join(line for _, line in turn)
            text, n_sounds = _SOUND.subn("", text)
            job.left_out("a sound in brackets", n_sounds)
            text = decode_entities(text).strip()
            if text:
                yield speaker, text


def _lines_with_speakers(cue: Sequence[str]) -> list[tuple[str, str]]:
    """The speaker and the unstyled text of each line. A speaker holds until another is named."""
    lines = []
    speaker = ""
    for line in cue:
        voice_tag = _VOICE_TAG.search(line)
        if voice_tag:
            speaker = decode_entities(voice_tag[1]).strip()
        text = _STYLING.sub("", _RUBY.sub("", line)).strip()
        label = _CAPITAL_LABEL.match(text)
        if label:
            speaker = label[1]
            text = text[label.end() :]
        lines.append((speaker, text))
    return lines


def _cues(job: ReadJob) -> Iterator[Sequence[str]]:
    """The lines of each cue, without its number and times."""
    has_begun = False
    for line_number, lines in _paragraphs(job):
        timings = [index for index, line in enumerate(lines) if TIMING.match(line)]
        if timings:
            has_begun = True
            yield from _split_at_timings(lines, timings)
        elif lines[0].startswith(_NON_CUE_OPENINGS):
            continue
        elif has_begun:
            yield lines  # a blank line stood inside a cue
        else:
            raise job.error(
                line_number,
                f"{lines[0].strip()[:40]!r} is not a subtitle with a start and an end time",
            )


def _split_at_timings(lines: Sequence[str], timings: list[int]) -> Iterator[Sequence[str]]:
    """The lines of text of each cue in a run of lines that has no blank one.

    `timings` has the index of each line that gives times. There are several if the blank line
    between two cues is missing.
    """
    stops = [*timings[1:], len(lines)]
    for timing, stop in zip(timings, stops, strict=True):
        if stop < len(lines) and lines[stop - 1].strip().isdecimal():
            stop -= 1  # the next cue's number
        yield lines[timing + 1 : stop]


def _paragraphs(job: ReadJob) -> Iterator[tuple[int, Sequence[str]]]:
    """Each run of lines between blank lines, with the number of its first line."""
    is_srt = job.entry.suffix == ".srt"

    def is_blank(numbered_line: tuple[int, str]) -> bool:
        # In WebVTT a line of one space belongs to its cue, and YouTube's captions are full of them.
        _, line = numbered_line
        return line.isspace() and (is_srt or line != " \n")

    numbered_lines = enumerate(lines_of(job.text_with_short_lines()), 1)
    for are_blank, run in groupby(numbered_lines, is_blank):
        if are_blank:
            continue
        line_numbers, lines = zip(*islice(run, _MOST_LINES + 1), strict=True)
        if len(lines) > _MOST_LINES:
            fault = f"over {_MOST_LINES:,} lines follow without the blank line that ends a subtitle"
            raise job.error(line_numbers[0], fault)
        yield line_numbers[0], lines
