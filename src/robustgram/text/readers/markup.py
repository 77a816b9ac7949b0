"""Stream a file of XML through expat into a `MarkupReader`. No other file is ever opened."""

import re
from collections.abc import Callable, Mapping
from html.entities import html5
from typing import TypeAlias
from xml.parsers import expat

from .job import Pieces, ReadJob
from .markup_reader import DEEPEST, MarkupReader, local_name

MakeReader: TypeAlias = Callable[[ReadJob], MarkupReader]

LONGEST_MARKUP = 16_000_000  # characters of one tag, comment or script
_TEXT_BUFFER_SIZE = 1 << 16  # expat joins runs of text up to this size, which saves calls
_COMMENT = re.compile(rb"<!--.*?(?:-->|$)", re.DOTALL)  # which the end of a file's head may cut
# <?xml version="1.0" encoding="latin-1"?> or <meta charset=latin-1>
_DECLARATION = re.compile(
    rb"""(?:<\?xml[^>]*encoding|<meta[^>]*charset)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)


def declared_encoding(job: ReadJob) -> str:
    """The encoding that the start of an XML or HTML file declares, or ""."""
    declaration = _DECLARATION.search(_COMMENT.sub(b"", job.entry.head()))
    if not declaration:
        return ""
    encoding = declaration[1].decode()
    # The declaration has just been read as ASCII, so one that names UTF-16 cannot be right.
    is_utf16 = "16" in encoding[: len("utf-16")]
    return "" if is_utf16 else encoding


def check_markup_length(job: ReadJob, line: int, length: int) -> None:
    """Refuse a huge piece of markup, which a parser would go over again with each block."""
    if length > LONGEST_MARKUP:
        raise job.error(line, f"a tag, comment or script has over {LONGEST_MARKUP:,} characters")


def parse_xml(
    job: ReadJob, make_reader: MakeReader, by_root: Mapping[str, MakeReader] | None = None
) -> Pieces:
    """Yield what a reader makes of a file.

    If `by_root` has an entry for the name of the file's root element, that entry makes the reader.
    Otherwise `make_reader` does.
    """
    return _XmlParser(job, make_reader, {} if by_root is None else by_root).read()


class _XmlParser:
    def __init__(
        self, job: ReadJob, make_reader: MakeReader, by_root: Mapping[str, MakeReader]
    ) -> None:
        self._job = job
        self._make_reader = make_reader
        self._by_root = by_root
        self._reader = MarkupReader(job)  # which stands in until the root has been seen
        self._expat = expat.ParserCreate("utf-8")  # expat is fed text that is already decoded
        self._expat.buffer_text = True
        self._expat.buffer_size = _TEXT_BUFFER_SIZE
        self._expat.UseForeignDTD(True)  # so that an unknown entity comes to `_on_unknown_entity`
        self._expat.StartElementHandler = self._on_root
        self._expat.SkippedEntityHandler = self._on_unknown_entity
        self._expat.ExternalEntityRefHandler = self._on_external_entity

    def read(self) -> Pieces:
        """Yield the whole file, and turn the parser's errors into ours."""
        try:
            yield from self._read_blocks()
        except RecursionError:
            fault = f"the elements are nested over {DEEPEST:,} deep"
            raise self._job.error(self._expat.CurrentLineNumber, fault) from None
        except expat.ExpatError as error:
            fault = f"the file is not well-formed XML ({expat.ErrorString(error.code)})"
            advice = "Correct the file, name its real format with --format"
            raise self._job.error(error.lineno, fault, advice) from None
        yield from self._reader.drain(final=True)

    def _read_blocks(self) -> Pieces:
        """Feed expat the file, and yield what is ready after each block."""
        last_byte_index = 0
        stalled_length = 0  # characters fed since expat last finished a piece of markup
        blocks = self._job.text(declared_encoding(self._job))
        for index, block in enumerate(blocks):
            # XML allows no white space before its declaration, but files have it.
            self._expat.Parse(block.lstrip() if index == 0 else block)
            if self._expat.CurrentByteIndex == last_byte_index:
                stalled_length += len(block)
            else:
                stalled_length = 0
            last_byte_index = self._expat.CurrentByteIndex
            check_markup_length(self._job, self._expat.CurrentLineNumber, stalled_length)
            yield from self._reader.drain()
        self._expat.Parse("", True)
        self._reader.end_file()

    def _on_root(self, tag: str, attributes: dict[str, str]) -> None:
        """Choose the reader, to which all further events then go directly."""
        make_reader = self._by_root.get(local_name(tag), self._make_reader)
        self._reader = make_reader(self._job)
        self._expat.StartElementHandler = self._reader.on_start_tag
        self._expat.EndElementHandler = self._reader.on_end_tag
        self._expat.CharacterDataHandler = self._reader.add_text
        self._reader.on_start_tag(tag, attributes)

    def _on_unknown_entity(self, name: str, is_parameter_entity: bool = False) -> None:
        """Resolve an entity that the file does not define, if it has one of HTML's names."""
        if f"{name};" in html5:
            self._reader.add_text(html5[f"{name};"])
        elif not is_parameter_entity:  # which would only bring in declarations
            fault = f"&{name}; is defined in another file or nowhere, and other files are not read"
            advice = "Replace that entity with the text that it stands for"
            raise self._job.error(self._expat.CurrentLineNumber, fault, advice)

    def _on_external_entity(self, context: str | None, *_: str | None) -> int:
        """Treat an entity that stands for another file as unknown. Its name ends the `context`."""
        name = str(context).rpartition("\f")[2]
        self._on_unknown_entity(name)
        return 1  # which tells expat to go on
