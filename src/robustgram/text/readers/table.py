"""The table of readers: each format's endings, and the function that reads it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..tables import Table
from .chat import read_chat
from .coca import read_coca
from .conllu import read_conllu
from .delimited import read_csv, read_tsv
from .epub import read_epub
from .html import read_html
from .job import Pieces, ReadJob
from .json_rows import read_json, read_json_lines
from .keyed import read_keyed
from .opendocument import read_odt
from .parquet import read_parquet
from .pdf import read_pdf
from .rtf import read_rtf
from .sheets import read_sheet
from .subtitles import read_subtitles
from .tagged import read_tagged
from .vertical import read_vrt
from .wiki import read_wiki
from .word import read_docx
from .xml import read_tei, read_xml


@dataclass(frozen=True)
class Format:
    """A format of files. It has a reader of `text` or a reader of a `table`, but not both."""

    endings: str  # of its files' names, with spaces between them
    text: Callable[[ReadJob], Pieces] | None = None
    table: Callable[[ReadJob], Table] | None = None
    binary: bool = False  # its files cannot be read as plain text
    has_cells: bool = True  # its documents may carry metadata
    has_columns: bool = False  # --column picks what is read of each word
    book: bool = False  # a file may have Project Gutenberg's licence, which is then left out


FORMATS = {  # by the names that --format takes
    "text": Format("", ReadJob.text, has_cells=False, book=True),
    "xml": Format(".xml", read_xml),
    "tei": Format(".tei", read_tei),
    "html": Format(".html .htm .xhtml", read_html, book=True),
    "conllu": Format(".conllu .conllup", read_conllu, has_columns=True),
    "vrt": Format(".vrt .vert", read_vrt, has_columns=True),
    "tagged": Format("", read_tagged, has_cells=False),
    "coca": Format("", read_coca, has_columns=True),
    "srt": Format(".srt", read_subtitles),
    "vtt": Format(".vtt", read_subtitles),
    "chat": Format("", read_chat),
    "keyed": Format("", read_keyed),
    "wiki": Format("", read_wiki),
    "docx": Format(".docx", read_docx, binary=True),
    "odt": Format(".odt", read_odt, binary=True),
    "epub": Format(".epub", read_epub, binary=True, book=True),
    "rtf": Format(".rtf", read_rtf, binary=True, has_cells=False),
    "pdf": Format(".pdf", read_pdf, binary=True),
    "csv": Format(".csv", table=read_csv),
    "tsv": Format(".tsv", table=read_tsv),
    "json": Format(".json", table=read_json),
    "jsonl": Format(".jsonl .ndjson", table=read_json_lines),
    "spreadsheet": Format(".xlsx .xlsm .xlsb .xls .ods", table=read_sheet, binary=True),
    "parquet": Format(".parquet", table=read_parquet, binary=True),
}


def _names_by_ending() -> dict[str, str]:
    names = {}
    for name, file_format in FORMATS.items():
        for ending in file_format.endings.split():
            names[ending] = name
    return names


BY_ENDING = _names_by_ending()  # such as {".htm": "html"}
