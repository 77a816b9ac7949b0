"""Read a chat as WhatsApp exports it."""

import re
import unicodedata

from .job import DocumentStart, Pieces, ReadJob

# What comes before a message. WhatsApp's own notices have no author.
#     On Android:    4/3/22, 6:10 PM - Ann:
#     On an iPhone:  [04.03.22, 18:10:05] Ann:
_HEADING = re.compile(
    r"\u200e?\[?(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?[,،]?\s+"
    r"(?P<time>(?:[^\W\d]{1,8}\s?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[^\W\d][^\d\]:–-]{0,12}?)?)"
    r"(?:\]\s|\s[-–]\s)(?:(?P<author>[^:\"“]{1,60}):\s)?"
)
_DIRECTION_MARKS = re.compile("[\u200f\u061c\u202a-\u202e]")  # invisible, in right-to-left text
_SHORT_YEAR = re.compile(r"^(\d\d?\D+\d\d?\D+)(\d\d)$")  # 4/3/22, as "4/3/" and "22"
_ATTACHMENT = re.compile(  # IMG-01.jpg (file attached)
    r"(?i).+\.(?:jpe?g|png|gif|webp|heic|mp[34]|mov|opus|ogg|m4a|aac|pdf|docx?|xlsx?|pptx?|vcf|zip)"
    r" \([^()]+\)"
)
# What WhatsApp writes under an author's name, such as <Media omitted>. On an iPhone, such a notice
# starts with a left-to-right mark.
_NOTICE = re.compile(
    r"\u200e.*|<[^<>]*>|This message was deleted|You deleted this message"
    r"|null|Missed (?:voice|video) call"
)


def read_chat(job: ReadJob) -> Pieces:
    """Yield a document for each message, with its author, date and time."""
    has_begun = False
    # A message's start waits here until the message has some text, since an attachment is a
    # message only if a caption follows.
    pending_start: DocumentStart | None = None
    attachment_name = ""  # the line after an attached document repeats its name
    for line_number, line in enumerate(job.lines(), 1):
        if attachment_name and line.strip() == attachment_name:
            continue
        heading = message_heading(line)
        if heading:
            has_begun = True
            pending_start = DocumentStart(_message_cells(heading)) if heading["author"] else None
            line = heading.string[heading.end() :]  # from here on, the line without its heading
            text = line.strip()
            attachment_name = text.rpartition(" (")[0] if _ATTACHMENT.fullmatch(text) else ""
            if not heading["author"] or _NOTICE.fullmatch(text) or attachment_name:
                job.left_out("a notice or attachment")
                continue
        elif not has_begun and line.strip():
            fault = (
                f"{line.strip()[:40]!r} is not a chat message, which starts with a date and a time"
            )
            raise job.error(line_number, fault)
        if pending_start and (heading or line.strip()):
            yield pending_start
            pending_start = None
        if has_begun:
            yield line.replace("<This message was edited>", "")


def message_heading(line: str) -> re.Match[str] | None:
    """The date, time and author with which a message's first line starts."""
    if not line.isascii():
        line = _DIRECTION_MARKS.sub("", line)
    return _HEADING.match(line)


def _message_cells(heading: re.Match[str]) -> dict[str, str]:
    """A message's metadata, in Latin digits and with four digits in the year."""
    date = _in_latin_digits(heading["date"])
    date = _SHORT_YEAR.sub(r"\g<1>20\2", date)  # no chat is older than 2000
    time = _in_latin_digits(heading["time"])
    time = time.replace("ص", "am").replace("م", "pm")  # Arabic's letters for am and pm
    return {"date": date, "time": time, "author": heading["author"]}


def _in_latin_digits(text: str) -> str:
    return "".join(str(unicodedata.decimal(character, character)) for character in text)
