"""Read text with a speech on each line, after its ID and a tab, as ParlaMint publishes it."""

import re

from .job import DocumentStart, Pieces, ReadJob

_NOTE = re.compile(r"\[\[.*?\]\]")  # a transcriber's note, such as [[Applause]]


def read_keyed(job: ReadJob) -> Pieces:
    """Yield each speech with its `id`. A line without a tab continues the speech before it."""
    filled_lines = filter(str.strip, job.lines())
    for index, line in enumerate(filled_lines):
        speech_id, tab, text = line.partition("\t")
        if tab:
            yield DocumentStart({"id": speech_id}, part=index > 0)
        else:
            text = line
        text, n_notes = _NOTE.subn(" ", text)
        job.left_out("a note in double brackets", n_notes)
        yield text.rstrip("\n") + "\n\n"
