"""Make columns of what TEI's headers say of a text."""

from dataclasses import dataclass, field
from math import inf
from xml.etree.ElementTree import Element

from ..values import first_meaning
from .tei_dates import date_of, kind_of_date, year_of, year_span
from .tei_elements import element_paths, text_of

_DATE_ELEMENTS = {"date", "origDate", "creation", "event"}
_CONTAINER_ENDINGS = "Stmt", "Desc", "Header"  # as in <titleStmt>, which only groups other elements
_NAME_ELEMENTS = {"persName", "name", "orgName"}
# The column for the name in a <correspAction> of each type.
_CORRESPONDENTS = {"sent": "sender", "received": "recipient"}
_REPRINT_TYPES = {"printSource", "originalSource"}
_FIRST_DIGITAL_YEAR = 1971  # Project Gutenberg's. No digital edition is older.
_SOON_AFTER = 10  # years from the end of a text's writing to its first edition or performance
_FAR_APART = 20  # years between a text's dates that get a warning


@dataclass
class Header:
    """The metadata of a text or of a corpus. `tei_dates.py` lists the kinds of dates."""

    cells: dict[str, str] = field(default_factory=dict)  # the first text of each element, by name
    dates: dict[str, str] = field(default_factory=dict)  # the earliest of each kind
    source_is_reprint: bool = False  # the source that is dated has the type of a later edition

    def add(self, root: Element) -> None:
        """Take in a <teiHeader>. Of any other tree, such as a <listEvent>, only the dates count."""
        has_several_persons = len(list(root.iter("person"))) > 1
        digital_source_dates = []
        for path in element_paths(root):
            element = path[-1]
            # The element and its ancestors, each by its type if it has one, or else by its name.
            context = {ancestor.get("type", ancestor.tag) for ancestor in path}
            if element.tag in _DATE_ELEMENTS:
                kind = kind_of_date(path)
                date = date_of(element) if kind else ""
                if date:
                    self._add_date(kind, date, context)
                    if kind == "digital" and "sourceDesc" in context:
                        digital_source_dates.append(date)
            elif root.tag == "teiHeader" and not element.tag.endswith(_CONTAINER_ENDINGS):
                # Where several persons are listed, none of them describes the text.
                is_about_one_of_many = has_several_persons and "listPerson" in context
                if not is_about_one_of_many:
                    self._add_cell(element, context)
        for date in digital_source_dates:
            self._add_date_of_digital_source(date)

    def _add_date(self, kind: str, date: str, context: set[str]) -> None:
        self.dates[kind] = min(self.dates.get(kind, date), date, key=year_span)
        if kind == "source" and context & _REPRINT_TYPES:
            self.source_is_reprint = True

    def _add_cell(self, element: Element, context: set[str]) -> None:
        """Keep an element's text under its name, and a letter's sender or recipient as such too."""
        text = text_of(element)
        if not text:
            return
        self.cells.setdefault(element.tag, text)
        if element.tag in _NAME_ELEMENTS:
            for action, column in _CORRESPONDENTS.items():
                if action in context:
                    self.cells.setdefault(column, text)

    def _add_date_of_digital_source(self, date: str) -> None:
        """Take the date of a digital source as the "source" date, if it is too early to be digital.

        Some headers give the work's own date there. A date is too early if it is before that of the
        source, or before 1971 if the source has no date.
        """
        source_year = year_span(self.dates.get("source", "")).first
        earliest_plausible = _FIRST_DIGITAL_YEAR if source_year == inf else source_year
        if year_span(date).last < earliest_plausible:
            self.dates["source"] = date
            self.source_is_reprint = False

    def within(self, corpus: "Header") -> "Header":
        """This text's header, with what it lacks filled in from the header of its corpus.

        A text that has a usable date of its own takes none of the corpus's dates.
        """
        dates = self.dates if self.chosen_date_kind() else corpus.dates | self.dates
        return Header(corpus.cells | self.cells, dates, self.source_is_reprint)

    def chosen_date_kind(self) -> str:
        """The kind of date that counts as the text's, or "" if none does.

        The date of writing is preferred, then that of the first edition or performance, and then
        that of the source. But a date of writing that is a range of years, or is not understood,
        gives way to a first edition or performance that followed within `_SOON_AFTER` years.
        """
        dates = self.dates
        public_kinds = [kind for kind in ("first_edition", "premiere") if kind in dates]
        first_public = min(public_kinds, key=lambda kind: year_span(dates[kind]), default="")
        if "written" in dates:
            writing = year_span(dates["written"])
            is_vague = writing.first != writing.last or writing.last == inf
            if is_vague and first_public:
                public_year = year_span(dates[first_public]).first
                if public_year <= writing.last + _SOON_AFTER:
                    return first_public
            return "written"
        if "source" in dates and "edition" in dates and not first_meaning(dates["source"]):
            # EEBO gives a source's date as [165-?], and a year in that decade as the edition's.
            decade = dates["edition"][:3]
            return "edition" if decade in dates["source"] else "source"
        if first_public:
            return first_public
        for kind in ("source", "setting", "other"):
            if kind in dates:
                return kind
        return ""

    def dates_are_far_apart(self) -> bool:
        """Whether the dates that might count as the text's lie decades apart."""
        spans = []
        for kind in ("written", "first_edition", "premiere", "source"):
            date = self.dates.get(kind, "")
            if first_meaning(date):
                spans.append(year_span(date))
        if not spans:
            return False
        latest_start = max(span.first for span in spans)
        earliest_end = min(span.last for span in spans)
        return latest_start - earliest_end >= _FAR_APART

    def columns(self) -> dict[str, str]:
        """All the metadata: the cells, a column for each kind of date, and the chosen date."""
        every_date = {f"date_{kind}": date for kind, date in self.dates.items()}
        chosen_kind = self.chosen_date_kind()
        date = self.dates.get(chosen_kind, "")
        chosen_date = {"date": date, "year": year_of(date), "date_from": chosen_kind}
        return self.cells | every_date | chosen_date
