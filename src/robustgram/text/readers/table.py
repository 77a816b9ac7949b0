"""The table of readers: each format's endings, and what reads it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..tables import Table
from . import (
    annotated,
    coca,
    conllu,
    delimited,
    json_rows,
    office,
    pages,
    rtf,
    sheets,
    transcripts,
    xml,
)
from .job import Job, Pieces


@dataclass(frozen=True)
class Format:
    endings: str
    text: Callable[[Job], Pieces] | None = None  # a format has this reader or the next
    table: Callable[[Job], Table] | None = None
    binary: bool = False
    has_cells: bool = True  # its documents may carry metadata
    has_columns: bool = False  # --column picks what is read of each word
    book: bool = False  # Project Gutenberg publishes in it


FORMATS = {
    "text": Format("", Job.text, has_cells=False, book=True),
    "xml": Format(".xml", xml.read_xml),
    "tei": Format(".tei", xml.read_tei),
    "html": Format(".html .htm .xhtml", pages.read_html, book=True),
    "conllu": Format(".conllu .conllup", conllu.read_conllu, has_columns=True),
    "vrt": Format(".vrt .vert", annotated.read_vrt, has_columns=True),
    "tagged": Format("", annotated.read_tagged, has_cells=False),
    "coca": Format("", coca.read_coca, has_columns=True),
    "srt": Format(".srt", transcripts.read_subtitles),
    "vtt": Format(".vtt", transcripts.read_subtitles),
    "chat": Format("", transcripts.read_chat),
    "keyed": Format("", transcripts.read_keyed),
    "wiki": Format("", transcripts.read_wiki),
    "docx": Format(".docx", office.read_docx, binary=True),
    "odt": Format(".odt", office.read_odt, binary=True),
    "epub": Format(".epub", office.read_epub, binary=True, book=True),
    "rtf": Format(".rtf", rtf.read_rtf, binary=True, has_cells=False),
    "pdf": Format(".pdf", office.read_pdf, binary=True),
    "csv": Format(".csv", table=delimited.read_csv),
    "tsv": Format(".tsv", table=delimited.read_tsv),
    "json": Format(".json", table=json_rows.read_json),
    "jsonl": Format(".jsonl .ndjson", table=json_rows.read_lines),
    "spreadsheet": Format(".xlsx .xlsm .xls .ods", table=sheets.read_sheet, binary=True),
    "parquet": Format(".parquet", table=sheets.read_parquet, binary=True),
}
BY_ENDING = {ending: name for name, kind in FORMATS.items() for ending in kind.endings.split()}
