"""Read an EPUB book.

Its package document has the metadata, an <item> for each file, and an <itemref> for each chapter
in the order of reading. The chapters are HTML.
"""

import posixpath
from urllib.parse import unquote

from .html import read_html
from .job import Pieces, ReadJob
from .markup_reader import Attributes
from .package import Element, Package, open_package


def read_epub(job: ReadJob) -> Pieces:
    """Yield the book as one document, without its pictures and its table of contents."""
    with open_package(job, "EPUB") as package:
        package_document = _package_document_path(package)
        folder = posixpath.dirname(package_document)
        chapters = _items_in_reading_order(package.elements(package_document))
        yield package.document_start(properties_path=package_document)
        for chapter in chapters:
            is_html = "html" in chapter.get("media-type", "html")
            is_contents = "nav" in chapter.get("properties", "")
            if not is_html or is_contents:
                job.left_out("a page of pictures or contents")
                continue
            path = posixpath.join(folder, unquote(chapter.get("href", "")))
            for piece in read_html(package.part(posixpath.normpath(path))):
                if isinstance(piece, str):  # a chapter starts no document of its own
                    yield piece


def _package_document_path(package: Package) -> str:
    for element in package.elements("META-INF/container.xml"):
        path = element.attributes.get("full-path")
        if path:
            return path
    return "content.opf"


def _items_in_reading_order(elements: list[Element]) -> list[Attributes]:
    """The attributes of each chapter's <item>. A chapter that is listed twice comes only once.

    If no item has the ID that an <itemref> gives, that ID is taken for the chapter's path.
    """
    items_by_id = {}
    chapter_ids = []
    for element in elements:
        if element.name == "item":
            items_by_id[element.attributes.get("id")] = element.attributes
        elif element.name == "itemref":
            chapter_ids.append(element.attributes.get("idref"))
    distinct_ids = dict.fromkeys(chapter_ids)
    return [items_by_id.get(item_id, {"href": str(item_id)}) for item_id in distinct_ids]
