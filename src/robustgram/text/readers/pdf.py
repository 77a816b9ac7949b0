"""Read the text layer of a PDF, with pypdf."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from ...runtime.errors import RobustgramError, counted
from ..mending import Hyphenation
from .job import DocumentStart, NoText, Pieces, ReadJob

# Words in those of pypdf's warnings that mean that text may be lost, as in "EOF marker not found".
_DAMAGE_WARNING = re.compile(
    r"EOF|startxref|decompress|decod|not defined|stream|corrupt|truncat", re.IGNORECASE
)
_HYPHENS = "-", "\N{SOFT HYPHEN}", "¬", "⸗"


def read_pdf(job: ReadJob) -> Pieces:
    """Yield one document, with its title and author. A page's end is a paragraph's end too."""
    with _watching_for_damage() as watcher:
        pages, cells = _extract(job)
    _check_text_layer(job, pages)
    if watcher.saw_damage:
        job.warn(
            "the PDF is damaged, so some of its text may be missing. Copy the file again, or check "
            "with `robustgram tokens` what was read."
        )
    yield DocumentStart(cells)
    page_texts = (_with_page_break(page) for page in pages if page)
    yield from Hyphenation().blocks(page_texts)  # which joins the words that lines' ends cut


def _extract(job: ReadJob) -> tuple[list[str], dict[str, str]]:
    """The text of each page, and the document's metadata."""
    import pypdf

    name = job.entry.name
    content = job.entry.whole()
    pages: list[str] = []
    unpacked_size = 0
    try:
        reader = pypdf.PdfReader(content)
        for page in reader.pages:
            stream = page.get_contents()
            if stream is not None:
                unpacked_size += len(stream.get_data())
            # This raises an error if the pages unpack to far more than the file's own size.
            job.entry.allowance.claim(f"{name}/", unpacked_size)
            text = page.extract_text().encode(errors="ignore").decode()  # drops lone surrogates
            pages.append(text.strip())
        cells = {}
        for column in ("title", "author"):
            value = getattr(reader.metadata, column, None)  # the metadata itself may be None
            cells[column] = str(value) if value else ""
    except (RobustgramError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise nearly anything in pypdf
        location = f", page {len(pages) + 1}" if pages else ""
        raise NoText(
            f"{name}{location} cannot be read as a PDF ({error}). Save the file again, without a "
            "password."
        ) from None
    return pages, cells


def _check_text_layer(job: ReadJob, pages: list[str]) -> None:
    """Refuse a file with no text, and warn if over a fifth of its pages have none."""
    if not any(pages):
        raise NoText(
            f"{job.entry.name} has no text layer: its pages seem to be only pictures, as in a "
            "scan. Turn them into text with an OCR program first."
        )
    n_blank = pages.count("")
    job.left_out("a page with no text layer", n_blank)
    if 5 * n_blank > len(pages):
        job.warn(
            f"found no text layer on {counted(n_blank, 'page')}, so nothing is read from those "
            "pages. If they are scans, turn them into text with an OCR program."
        )


def _with_page_break(page: str) -> str:
    """A page's text and a blank line, or only a line feed if its last word goes on overleaf."""
    return page + ("\n" if page.endswith(_HYPHENS) else "\n\n")


class _DamageWatcher(logging.Handler):
    """Listens to pypdf's log, which is the only sign of the damage that pypdf works round."""

    saw_damage = False

    def emit(self, record: logging.LogRecord) -> None:
        if _DAMAGE_WARNING.search(record.getMessage()):
            self.saw_damage = True


@contextmanager
def _watching_for_damage() -> Iterator[_DamageWatcher]:
    logger = logging.getLogger("pypdf")
    watcher = _DamageWatcher(logging.WARNING)
    logger.addHandler(watcher)
    try:
        yield watcher
    finally:
        logger.removeHandler(watcher)
