"""Read text in which each word has its part of speech attached."""

import re
from itertools import chain, islice

from .job import Pieces, ReadJob

_SLASH_TAG = re.compile(r"/[^\s/]+(?!\S)")  # the /NN of heron/NN
_UNDERSCORE_TAG = re.compile(r"_[^\s_]+(?!\S)")  # the _NN of heron_NN
_LINES_SAMPLED = 200  # to see which of the two a file has


def read_tagged(job: ReadJob) -> Pieces:
    """Yield text such as The/DT heron/NN or The_DT heron_NN, without the tags."""
    lines = job.lines()
    first_lines = list(islice(lines, _LINES_SAMPLED))
    sample = "".join(first_lines)
    tag = max(_SLASH_TAG, _UNDERSCORE_TAG, key=lambda pattern: len(pattern.findall(sample)))
    if sample.strip() and not tag.search(sample):
        fault = "no word has a tag after a slash or an underscore, as in heron/NN or heron_NN"
        raise job.error(0, fault, "Check --format")
    for line in chain(first_lines, lines):
        yield tag.sub("", line)
