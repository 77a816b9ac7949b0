"""The table that leads from each form of a word to its lemma, as from "libertés" to "liberté".

A *form* is a word as a text has it, and its *lemma* is the word under which a dictionary lists it.
The library simplemma is asked once about each form, while a corpus is read. Its answers are stored
with the corpus or the model, and are all that is used afterwards. So a stored file gives the same
results with any version of the library, or with none.

A lemma may be spelt as a form of another word: "founded" gives "found", and "found" gives "find".
So a lemma must never be looked up again, which would count "founded" as "find".
"""

import base64
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from ..runtime.errors import RobustgramError, UsageError, import_extra

# German and Luxembourgish tell a noun from a verb by its capital, as in "Macht" and "macht".
_LANGUAGES_WITH_CAPITAL_NOUNS = "de", "lb"
_NEEDED_BY = "Lemmas"  # opens the message that says what to install


def check_language(language: str) -> None:
    """Raise an error if the library is missing, or has no dictionary for this code."""
    dictionaries = import_extra(
        "simplemma.strategies.dictionaries.dictionary_factory", "lemmas", _NEEDED_BY
    )
    if language in dictionaries.SUPPORTED_LANGUAGES:
        return
    from babel import Locale

    names = Locale("en").languages
    known = [
        f"{code} ({names[code]})" if code in names else code
        for code in sorted(dictionaries.SUPPORTED_LANGUAGES)
    ]
    raise UsageError(
        f"--lemmas does not know the language {language!r}. Give one of these codes: "
        f"{', '.join(known)}."
    )


@dataclass(frozen=True)
class Lemmas:
    """The lemmas of the forms that have been read so far."""

    language: str  # a code such as "fr"
    kept: tuple[str, ...] = ()  # the words of --keep-words, which are their own lemmas
    versions: tuple[str, ...] = ()  # of the library that gave the lemmas
    packed_table: str = ""  # as `_pack` writes it. It is unpacked when a form is first looked up.
    # Whether some forms may come from documents that --where has since left out.
    has_excluded_forms: bool = False

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(
            language=record["language"],
            kept=tuple(record["kept"]),
            versions=tuple(record["simplemma"]),
            packed_table=record["table"],
        )

    def record(self) -> dict[str, Any]:
        """What a file stores. A table that may tell of excluded documents is never stored."""
        return {
            "language": self.language,
            "kept": list(self.kept),
            "simplemma": list(self.versions),
            "table": "" if self.has_excluded_forms else self.packed_table,
        }

    @property
    def needs_capitals(self) -> bool:
        """Whether forms must be looked up with their capitals, even if those are then dropped."""
        return self.language in _LANGUAGES_WITH_CAPITAL_NOUNS

    @cached_property
    def table(self) -> dict[str, str]:
        """The lemma of each known form. It has the forms that are their own lemmas too."""
        return _unpack(self.packed_table)

    def lemma_of(self, form: str) -> str:
        """The lemma of a form. A form that the table lacks stays as it is."""
        return self.table.get(form, form)

    def with_forms(self, forms: Iterable[str], respell: Callable[[str, str], str]) -> Self:
        """The table with these forms too. Only new forms need the library.

        `respell` takes a form and the library's answer for it, and returns the lemma to store.
        """
        new_forms = {form for form in forms if form not in self.table}
        if not new_forms:
            return self
        check_language(self.language)
        library = import_extra("simplemma", "lemmas", _NEEDED_BY)

        table = dict(self.table)
        for form in new_forms:
            table[form] = respell(form, self._ask(library, form))
        versions = _distinct(*self.versions, library.__version__)
        return replace(self, versions=versions, packed_table=_pack(table))

    def _ask(self, library: Any, form: str) -> str:
        """The library's lemma for a form."""
        if any(map(str.isdigit, form)):  # it would give "nineteen-nineties" for "1990s"
            return form
        # It would take the "KRIEG" of a heading for the verb, which has no capital.
        is_in_capitals = self.needs_capitals and form.isupper()
        asked = form.capitalize() if is_in_capitals else form
        answer: str = library.lemmatize(asked, self.language)
        return form if answer == asked else answer

    def of_forms(self, forms: Iterable[str]) -> Self:
        """The table with no other forms than these."""
        table = {form: self.table[form] for form in forms if form in self.table}
        return replace(self, packed_table=_pack(table))

    def joined_with(self, other: Self) -> Self | None:
        """One table with the forms of both, or None if the two treat some form differently."""
        if (self.language, self.kept) != (other.language, other.kept):
            return None
        if any(self.table.get(form, lemma) != lemma for form, lemma in other.table.items()):
            return None
        return replace(
            self,
            versions=_distinct(*self.versions, *other.versions),
            packed_table=_pack(self.table | other.table),
            has_excluded_forms=self.has_excluded_forms or other.has_excluded_forms,
        )


def _distinct(*versions: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(versions))


def _pack(table: Mapping[str, str]) -> str:
    """The table as lines of "form lemma", compressed and in Base64. An equal lemma is left out.

    A large corpus has millions of forms, and the header of a file has room for only 100 MB.
    """
    if not table:
        return ""
    lines = [form if lemma == form else f"{form} {lemma}" for form, lemma in sorted(table.items())]
    text = "\n".join(lines)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def _unpack(packed_table: str) -> dict[str, str]:
    if not packed_table:
        return {}
    try:
        text = zlib.decompress(base64.b64decode(packed_table)).decode()
    except (zlib.error, TypeError, ValueError):
        raise RobustgramError(
            "The table of lemmas in this model, study or corpus is damaged. Copy the file again, "
            "or make it anew from the texts."
        ) from None
    table = {}
    for line in text.split("\n"):
        form, _, lemma = line.partition(" ")
        table[form] = lemma or form
    return table
