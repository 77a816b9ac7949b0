"""Read RTF as a word processor shows it, with tracked changes accepted.

RTF is made of text, of control words such as \\par or \\f2, and of groups in braces. What a
control word sets lasts until the end of its group.
"""

import re
from dataclasses import dataclass, replace

from .job import Pieces, ReadJob

_LARGEST_FILE = 200 * 10**6  # bytes, since the file is read whole
# One read of the largest size would take that much memory even for a small file. So a file is read
# in this many steps, which together reach just past the largest size.
_N_READS = 100
_PADDING = b"\0 \r\n"  # which some programs write around the outer group
_UTF8_BYTE_ORDER_MARK = b"\xef\xbb\xbf"

_TOKEN = re.compile(
    rb"""
      \\([a-zA-Z]{1,32})(-?\d{1,10})?[ ]?  # a control word, perhaps with a number: \f2
    | \\'([0-9a-fA-F]{2})                  # a byte in hexadecimal: \'e9
    | \\(.)                                # a control symbol: \~
    | ([{}])                               # a brace
    | ([^\\{}\r\n]+)                       # text
    """,
    re.DOTALL | re.VERBOSE,
)
# Control words whose groups are no part of the text, such as \colortbl, \pict and \footnote.
_NOT_TEXT = re.compile(
    rb"(?:color|file|rev|rsid)tbl|stylesheet|info|pict|objdata|fldinst|(?:head|foot)er[lrf]?"
    rb"|footnote|annotation|listtext|pntext|nonshppict|shprslt|sp|xe|tc|list(?:override)?table"
)
# A group that starts with \* is skipped, unless one of these control words comes next. Their groups
# hold text boxes, or text in Unicode.
_OPTIONAL_BUT_TEXT = b"shpinst", b"shptxt", b"ud", b"do", b"dptxbxtext"

_BREAKS = b"par sect page column cell row nestcell nestrow line shptxt dptxbxtext \n \r".split(b" ")
_CHARACTERS = {  # that control words and symbols stand for
    **dict.fromkeys(_BREAKS, "\n"),
    **dict.fromkeys((b"tab", b"emspace", b"enspace", b"qmspace"), " "),
    b"~": "\N{NO-BREAK SPACE}",
    b"_": "-",
    b"-": "\N{SOFT HYPHEN}",
    b"zwnj": "\N{ZERO WIDTH NON-JOINER}",
    b"zwj": "\N{ZERO WIDTH JOINER}",
    b"emdash": "—",
    b"endash": "–",
    b"bullet": "•",
    b"lquote": "‘",
    b"rquote": "’",
    b"ldblquote": "“",
    b"rdblquote": "”",
}
_DOCUMENT_ENCODINGS = {b"mac": "mac-roman", b"pc": "cp437", b"pca": "cp850"}  # by control word
_MAC_ROMAN_CODE_PAGE = 10000
_FONT_ENCODINGS = {  # by the number of \fcharset
    0: "cp1252",
    77: "mac-roman",
    128: "cp932",
    129: "cp949",
    134: "gb18030",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}


def read_rtf(job: ReadJob) -> Pieces:
    """Yield the whole text at once, with a blank line after each paragraph."""
    content = _read_content(job)
    parser = _RtfParser(job.decoding_errors)
    try:
        is_whole = content.startswith(b"{\\rtf") and content.endswith(b"}")
        if is_whole:
            is_whole = parser.parse(content)
        if not is_whole:
            raise job.error(0, "this is not a complete RTF file", "Save it again")
        text = "".join(parser.text_parts)
    except (ValueError, LookupError, TypeError) as error:
        raise job.error(0, f"this RTF cannot be read ({error})", "Save it again") from None
    # RTF spells a character past U+FFFF as a surrogate pair, whose halves are joined here.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    yield "".join(f"{line}\n\n" for line in text.split("\n") if line.strip())


def _read_content(job: ReadJob) -> bytes:
    """The file's bytes, without what may stand around the outer group."""
    read_size = _LARGEST_FILE // _N_READS + 1
    with job.entry.open(job.on_progress) as file:
        content = b"".join(file.read(read_size) for _ in range(_N_READS)).strip(_PADDING)
    if len(content) > _LARGEST_FILE:
        raise job.error(
            0,
            f"the file has over {_LARGEST_FILE:,} bytes, which is too large to read as RTF",
            "Save it as plain text",
        )
    return content.removeprefix(_UTF8_BYTE_ORDER_MARK)


@dataclass(frozen=True)
class _Group:
    """The settings that hold inside a pair of braces."""

    font: int | None = None  # None is the document's default font
    is_skipped: bool = False  # the group is no part of the text
    is_hidden: bool = False
    is_deleted: bool = False
    in_font_table: bool = False
    fallback_length: int = 1  # bytes that follow each \u for programs without Unicode


class _RtfParser:
    def __init__(self, decoding_errors: str) -> None:
        self.text_parts: list[str] = []
        self._groups = [_Group()]  # the open ones, after one that stands for the outside
        self._undecoded = bytearray()  # text waits here, since a character may take several bytes
        self._decoding_errors = decoding_errors
        self._document_encoding = "cp1252"
        self._font_encodings: dict[int | None, str] = {}
        self._default_font = 0
        self._after_asterisk = False  # the last control was \*, so the group may be ignored
        self._fallback_to_skip = 0  # bytes

    def parse(self, content: bytes) -> bool:
        """Gather the text. Return whether the outer group is closed, with nothing after it."""
        offset = 0
        while True:
            token = _TOKEN.search(content, offset)
            if not token:
                return False
            offset = token.end()
            word, digits, hex_byte, symbol, brace, text = token.groups()
            if text:
                self._add_bytes(text)
            elif hex_byte:
                self._add_bytes(bytes.fromhex(hex_byte.decode()))
            elif symbol in (b"\\", b"{", b"}"):
                self._add_bytes(symbol)
            else:
                self._decode_waiting_bytes()
                number = int(digits) if digits else None
                if word == b"bin":  # that many bytes of binary data follow
                    offset += _at_least_zero(number)
                elif not brace:
                    self._apply_control(word if word else symbol, number)
                else:
                    self._apply_brace(brace)
                    if len(self._groups) == 1:
                        return not content[offset:].strip(_PADDING + b"}")

    def _is_visible(self) -> bool:
        group = self._groups[-1]
        return not (group.is_skipped or group.is_hidden or group.is_deleted)

    def _add_bytes(self, data: bytes) -> None:
        r"""Add bytes of text, except those that are the fallback of a Unicode character.

        In \u233e, the "e" is the fallback, which a program without Unicode shows in place of "é".
        """
        n_skipped = self._fallback_to_skip
        self._fallback_to_skip = max(n_skipped - len(data), 0)
        if self._is_visible():
            self._undecoded += data[n_skipped:]

    def _decode_waiting_bytes(self) -> None:
        """Decode the bytes so far, in the encoding of their font or else of the document."""
        if not self._undecoded:
            return
        font = self._groups[-1].font
        if font is None:
            font = self._default_font
        encoding = self._font_encodings.get(font, self._document_encoding)
        self.text_parts.append(self._undecoded.decode(encoding, self._decoding_errors))
        self._undecoded.clear()

    def _apply_brace(self, brace: bytes) -> None:
        """Open a group, which inherits the settings around it, or close one."""
        if brace == b"{":
            self._groups.append(self._groups[-1])
        else:
            self._groups.pop()
        self._after_asterisk = False
        self._fallback_to_skip = 0

    def _apply_control(self, word: bytes, number: int | None) -> None:
        """Act on a control word or symbol. Most are about formatting, and change nothing here."""
        group = self._groups[-1]
        is_ignorable = self._after_asterisk and word not in _OPTIONAL_BUT_TEXT
        self._after_asterisk = word == b"*"
        if is_ignorable or _NOT_TEXT.fullmatch(word):
            group = replace(group, is_skipped=True)

        # Characters
        elif word in _CHARACTERS:
            if self._is_visible():
                self.text_parts.append(_CHARACTERS[word])
            self._fallback_to_skip = 0
        elif word == b"u" and number is not None:
            if self._is_visible():
                self.text_parts.append(chr(number % 0x10000))  # the number has 16 bits and a sign
            self._fallback_to_skip = group.fallback_length
        elif word == b"uc":
            group = replace(group, fallback_length=_at_least_zero(number))

        # Encodings, and the fonts that they belong to
        elif word == b"ansicpg":
            self._document_encoding = _code_page_encoding(number)
        elif word in _DOCUMENT_ENCODINGS:
            self._document_encoding = _DOCUMENT_ENCODINGS[word]
        elif word == b"fonttbl":
            group = replace(group, is_skipped=True, in_font_table=True)
        elif word == b"fcharset" and group.in_font_table and number in _FONT_ENCODINGS:
            self._font_encodings[group.font] = _FONT_ENCODINGS[number]
        elif word == b"deff":
            self._default_font = 0 if number is None else number
        elif word == b"f":
            group = replace(group, font=_at_least_zero(number))

        # Visibility. \v hides text, and \v0 shows it again.
        elif word == b"v":
            group = replace(group, is_hidden=number != 0)
        elif word == b"deleted":
            group = replace(group, is_deleted=number != 0)
        elif word == b"plain":
            group = replace(group, font=None, is_hidden=False, is_deleted=False)
        self._groups[-1] = group


def _at_least_zero(number: int | None) -> int:
    return 0 if number is None else max(number, 0)


def _code_page_encoding(code_page: int | None) -> str:
    if not code_page:
        return "cp1252"
    return "mac-roman" if code_page == _MAC_ROMAN_CODE_PAGE else f"cp{code_page}"
