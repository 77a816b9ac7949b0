"""Read the articles that WikiExtractor takes out of a dump of Wikipedia."""

from ..mending import decode_entities
from .job import DocumentStart, Pieces, ReadJob
from .line_tags import tag_attributes


def read_wiki(job: ReadJob) -> Pieces:
    """Yield a document for each <doc>, with its id, url and title."""
    for line in job.lines():
        if line.startswith("<doc ") and line.rstrip().endswith(">"):
            yield DocumentStart(tag_attributes(line))
        elif line.rstrip() != "</doc>":
            yield decode_entities(line)
