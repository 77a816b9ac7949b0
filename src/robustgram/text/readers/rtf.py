"""Read RTF as a word processor shows it, with changes accepted."""

import re
from dataclasses import dataclass, replace

from .job import Job, Pieces

LARGEST = 200 * 10**6  # bytes, since it is read whole
_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.S
)
_NO_TEXT = re.compile(
    rb"(?:color|file|rev|rsid)tbl|stylesheet|info|pict|objdata|fldinst|(?:head|foot)er[lrf]?"
    rb"|footnote|annotation|listtext|pntext|nonshppict|shprslt|sp|xe|tc|list(?:override)?table"
)
_WANTED = b"shpinst", b"shptxt", b"ud", b"do", b"dptxbxtext"  # though they are marked optional
_BREAKS = b"par sect page column cell row nestcell nestrow line shptxt dptxbxtext \n \r".split(b" ")
_SIGNS = dict.fromkeys(_BREAKS, "\n") | {b"~": "\xa0", b"_": "-", b"-": "\xad", b"tab": " "}
_SIGNS |= {b"zwnj": "\u200c", b"zwj": "\u200d", b"emdash": "—", b"endash": "–", b"bullet": "•"}
_SIGNS |= {b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”"}
_SIGNS |= dict.fromkeys((b"emspace", b"enspace", b"qmspace"), " ")
_PAGES = {b"mac": "mac-roman", b"pc": "cp437", b"pca": "cp850"}
_CHARSETS = {0: "cp1252", 77: "mac-roman", 128: "cp932", 129: "cp949", 134: "gb18030", 136: "cp950"}
_CHARSETS |= {161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256"}
_CHARSETS |= {186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"}


@dataclass(frozen=True)
class _Group:
    font: int | None = None
    skipped: bool = False  # it is no part of the text
    hidden: bool = False
    deleted: bool = False
    fonts: bool = False  # it lies in the table of fonts
    fallbacks: int = 1  # characters that follow a \u for readers without Unicode


class _Reader:
    def __init__(self, errors: str) -> None:
        self.text: list[str] = []
        self._groups, self._errors = [_Group()], errors
        self._bytes, self._page, self._usual_font = bytearray(), "cp1252", 0
        self._charsets: dict[int | None, str] = {}
        self._optional, self._fallbacks = False, 0

    def _shown(self) -> bool:
        group = self._groups[-1]
        return not (group.skipped or group.hidden or group.deleted)

    def _flush(self) -> None:
        """Decode the bytes so far. They wait, since a character may take several."""
        if self._bytes:
            font = self._groups[-1].font
            page = self._charsets.get(self._usual_font if font is None else font, self._page)
            self.text.append(self._bytes.decode(page, self._errors))
            self._bytes.clear()

    def _add(self, data: bytes) -> None:
        data, self._fallbacks = data[self._fallbacks :], max(self._fallbacks - len(data), 0)
        if self._shown():
            self._bytes += data

    def _set(self, **changes: object) -> None:
        self._groups[-1] = replace(self._groups[-1], **changes)  # type: ignore[arg-type]

    def _control(self, word: bytes, number: int | None) -> None:
        group, on = self._groups[-1], number != 0
        if (self._optional and word not in _WANTED) or _NO_TEXT.fullmatch(word):
            self._set(skipped=True)
        elif word in _SIGNS or (word == b"u" and number is not None):
            sign = _SIGNS.get(word) or chr((number or 0) % 65536)
            self.text += [sign] if self._shown() else []
            self._fallbacks = group.fallbacks if word == b"u" else 0
        elif word == b"fonttbl":
            self._set(skipped=True, fonts=True)
        elif word == b"fcharset" and group.fonts and number in _CHARSETS:
            self._charsets[group.font] = _CHARSETS[number]
        elif word == b"ansicpg" or word in _PAGES:
            self._page = _PAGES.get(word) or {10000: "mac-roman"}.get(
                number or 0, f"cp{number or 1252}"
            )
        elif word == b"deff":
            self._usual_font = number or 0
        elif word == b"plain":
            self._set(font=None, hidden=False, deleted=False)
        elif name := {b"f": "font", b"uc": "fallbacks", b"v": "hidden", b"deleted": "deleted"}.get(
            word
        ):
            self._set(**{name: on if word in (b"v", b"deleted") else max(number or 0, 0)})
        self._optional = word == b"*"

    def read(self, content: bytes) -> bool:
        """Whether the outer group was closed."""
        at = 0
        while found := _TOKEN.search(content, at):
            (word, number, code, sign, brace, run), at = found.groups(), found.end()
            if run or code or sign in (b"\\", b"{", b"}"):
                self._add(run or sign or bytes.fromhex(code.decode()))
                continue
            self._flush()
            if word == b"bin":
                at += max(int(number or 0), 0)
            elif not brace:
                self._control(word or sign, None if number is None else int(number))
            else:
                self._groups[-1:] = self._groups[-1:] * (2 if brace == b"{" else 0)
                self._optional, self._fallbacks = False, 0
                if len(self._groups) < 2:
                    return not content[at:].strip(b"\0 \r\n}")
        return False


def read_rtf(job: Job) -> Pieces:
    with job.entry.open(job.seen) as file:
        content = b"".join(file.read(LARGEST // 100 + 1) for _ in range(100)).strip(b"\0 \r\n")
    if len(content) > LARGEST:
        raise job.broken(0, f"it has over {LARGEST:,} bytes", "Save it as plain text")
    content = content.removeprefix(b"\xef\xbb\xbf")
    reader = _Reader("ignore" if job.options.skip_bad_bytes else "strict")
    try:
        whole = content.startswith(b"{\\rtf") and content.endswith(b"}")
        if not whole or not reader.read(content):
            raise job.broken(0, "this is no whole RTF file", "Save it again")
        text = "".join(reader.text)
    except (ValueError, LookupError, TypeError) as error:
        raise job.broken(0, f"this RTF cannot be read ({error})", "Save it again") from None
    # RTF spells a character past U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    yield "".join(f"{line}\n\n" for line in text.split("\n") if line.strip())
