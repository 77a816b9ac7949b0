"""Remove from a page what it must not give away.

The folders of files are removed, since a folder's name often has its owner's name in it. Unless the
page may quote the texts, its passages are removed too, with the phrases, documents and sources
that its remarks name. A remark is a comparison's flag or a trace's note, such as "phrase: hot dog".
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Self

# The opening of each remark that quotes the texts or names a document, with the words that replace
# the whole remark on a page that quotes nothing.
_BARE_REMARKS = {
    "phrase: ": "one phrase",
    "document: ": "one document",
    "most uses are in ": "most uses are in one document",
}
# The names in a flag such as "few sources: 2 (by author: Ford, Nixon) for most uses in 1970–1979".
_NAMES_OF_SOURCES = re.compile(r"^(few sources: \d+ \(by .*?): .*(\) for most uses in )", re.DOTALL)
# The names in the warning that some values of a column, which may be sources, are nearly the same.
_NAMES_IN_WARNING = re.compile(r"(, and count as different): .*(\. If they mean)", re.DOTALL)
_ANY_FULL_FOLDER = r"(?:[A-Za-z]:)?[/\\].*[/\\]"  # such as /home/ada/ or C:\Users\Ada\
_NOTHING = "(?!)"  # a pattern that never matches


class Redaction:
    def __init__(self, folder_pattern: str, may_quote: bool) -> None:
        """`folder_pattern` matches the folders that are to be taken off the start of a path."""
        self.may_quote = may_quote
        self._in_file_name = re.compile(f"^(?:{folder_pattern})")
        self._in_remark = re.compile(f"^(document: |most uses are in )(?:{folder_pattern})")
        # A quotation ends with its file and line in brackets. A file's name may have brackets too,
        # so this looks for the last bracket that a folder follows.
        self._in_quotation = re.compile(rf"^(.* \()(?:{folder_pattern})")

    @classmethod
    def for_corpus(cls, paths: Sequence[Path], may_quote: bool) -> Self:
        """Take off only the folders above the corpus. Those inside it tell its files apart."""
        folders = {f"{path.parent}{os.sep}" for path in paths if path.parent.name}
        longest_first = sorted(folders, key=len, reverse=True)
        return cls("|".join(map(re.escape, longest_first)) or _NOTHING, may_quote)

    @classmethod
    def for_saved_results(cls, may_quote: bool) -> Self:
        """Take the folders off every full path, since a saved result does not name its corpus."""
        return cls(_ANY_FULL_FOLDER, may_quote)

    def file_name(self, path: str) -> str:
        return self._in_file_name.sub("", path)

    def remark(self, flag_or_note: str) -> str:
        if not self.may_quote:
            for opening, bare_remark in _BARE_REMARKS.items():
                if flag_or_note.startswith(opening):
                    return bare_remark
            return _NAMES_OF_SOURCES.sub(r"\1\2", flag_or_note)
        return self._in_remark.sub(r"\1", flag_or_note)

    def notice(self, warning: str) -> str:
        return warning if self.may_quote else _NAMES_IN_WARNING.sub(r"\1\2", warning)

    def quotation(self, passage_with_place: str) -> str:
        if not self.may_quote:
            return ""
        return self._in_quotation.sub(r"\1", passage_with_place)
