"""Make columns of what TEI's headers say of a text and of its speakers."""

from collections import ChainMap
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..values import first_meaning
from .tei_dates import date_of, kind_of_date, year_span
from .tei_elements import element_paths, first_attribute, text_of

_DATE_ELEMENTS = {"date", "origDate", "creation", "event"}
_CONTAINER_ENDINGS = "Stmt", "Desc", "Header"  # as in <titleStmt>, which only groups other elements
_NAME_ELEMENTS = {"persName", "name", "orgName"}
_CORRESPONDENTS = {
    "sent": "sender",
    "received": "recipient",
}  # columns, by a <correspAction>'s type
_REPRINT_TYPES = {"printSource", "originalSource"}
_FIRST_DIGITAL_YEAR = 1971  # Project Gutenberg's. No digital edition is older.
_SOON_AFTER = 10  # years from the end of a text's writing to its first edition or performance
_FAR_APART = 20  # years between a text's dates that get a warning
_YEAR_LIMIT = 10_000  # a year beyond this, on either side, is the open end of a range
_PARTY_ROLES = "politicalParty", "parliamentaryGroup"  # of an <org>, with the preferred one first


def year_of(date: str) -> str:
    """The year of a date, or the years of a range. What is not understood stays as it is."""
    if not first_meaning(date):
        return date
    first, last = map(_year_as_text, year_span(date))
    return first if first == last else f"{first}..{last}"


def _year_as_text(year: float) -> str:
    return f"{year:.0f}" if abs(year) < _YEAR_LIMIT else ""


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
        """Take a digital source's date for the work's, if it is too early for a digital edition."""
        source_year = year_span(self.dates.get("source", "")).first
        earliest_plausible = _FIRST_DIGITAL_YEAR if source_year == inf else source_year
        if year_span(date).last < earliest_plausible:
            self.dates["source"] = date
            self.source_is_reprint = False

    def within(self, corpus: "Header") -> "Header":
        """This text's header, filled in from its corpus's. A dated text takes none of its dates."""
        dates = self.dates if self.chosen_date_kind() else corpus.dates | self.dates
        return Header(corpus.cells | self.cells, dates, self.source_is_reprint)

    def chosen_date_kind(self) -> str:
        """The kind of date that counts as the text's, or "" if none does.

        The writing comes first, then the first edition or performance, and then the source. But a
        vague date of writing gives way to a first edition or performance that soon followed it.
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


class _Party(NamedTuple):
    rank: int  # the index of its role in `_PARTY_ROLES`
    name: str


@dataclass
class People:
    """The persons and parties that speeches may point to, by their IDs."""

    cells: MutableMapping[str, dict[str, str]] = field(default_factory=dict)
    # The attributes of each of a person's <affiliation> elements
    affiliations: MutableMapping[str, list[Mapping[str, str]]] = field(default_factory=dict)
    parties: MutableMapping[str, _Party] = field(default_factory=dict)

    def add(self, root: Element) -> None:
        """Take in the persons and parties that a header or a list describes."""
        for element in root.iter():
            element_id = first_attribute(element, "xml:id", "id")
            if element.tag == "org" and element.get("role") in _PARTY_ROLES:
                self.parties[element_id] = _party(element, element_id)
            elif element.tag in ("person", "personGrp") and element_id:
                self.cells[element_id] = _person_cells(element, element_id)
                affiliations = element.findall("affiliation")
                self.affiliations[element_id] = [child.attrib for child in affiliations]

    def for_one_text(self) -> "People":
        """The same people, to whom a text can add its own without changing these."""
        return People(
            cells=ChainMap({}, self.cells),
            affiliations=ChainMap({}, self.affiliations),
            parties=ChainMap({}, self.parties),
        )

    def describe(self, who: str, date: str) -> dict[str, str]:
        """What is known of a speaker on a date, or what several speakers have in common.

        `who` is a speech's attribute of that name, such as "#ann" or "#ann #bo".
        """
        speakers = [self._describe_person(_target_id(pointer), date) for pointer in who.split()]
        if not speakers:
            return {}
        shared = speakers[0]
        for other in speakers[1:]:
            shared = {column: cell for column, cell in shared.items() if other.get(column) == cell}
        return shared

    def _describe_person(self, person_id: str, date: str) -> dict[str, str]:
        """A copy of a person's cells, with the `party` that the person was in on this date."""
        cells = dict(self.cells.get(person_id, {}))
        parties = set()
        for affiliation in self.affiliations.get(person_id, ()):
            party = self.parties.get(_target_id(affiliation.get("ref", "")))
            if party and _holds_on(affiliation, date):
                parties.add(party)
        if parties:
            best_rank = min(party.rank for party in parties)
            names = "; ".join(sorted(party.name for party in parties if party.rank == best_rank))
            if names:
                cells["party"] = names
        return cells


def _party(org: Element, org_id: str) -> _Party:
    """A party under its abbreviation, or else its first name, or else its ID."""
    rank = _PARTY_ROLES.index(org.get("role"))
    names = org.findall("orgName")
    if not names:
        return _Party(rank, org_id)
    abbreviations = (name for name in names if name.get("full") == "abb")
    return _Party(rank, text_of(next(abbreviations, names[0])))


def _person_cells(person: Element, person_id: str) -> dict[str, str]:
    """A column for each child and attribute of a <person>, with the name or ID as `speaker`."""
    # In reverse, so that the first child of each name wins.
    cells = {child.tag: text_of(child) for child in reversed(person)}
    cells |= {name: value for name, value in person.items() if name not in ("xml:id", "id")}
    birth = person.find("birth")
    if birth is not None:
        cells["birth"] = date_of(birth)
    speaker = cells.pop("persName", "")
    if not speaker:
        speaker = cells.pop("name", "")
    cells["speaker"] = speaker if speaker else person_id
    return cells


def _target_id(pointer: str) -> str:
    """The ID in a pointer such as "#ann" or "people.xml#ann"."""
    return pointer.rpartition("#")[2]


def _holds_on(affiliation: Mapping[str, str], date: str) -> bool:
    """Whether a date lies between `from` and `to`, each compared as precisely as both are given."""
    start = affiliation.get("from", "")
    end = affiliation.get("to", "")
    has_begun = start[: len(date)] <= date
    has_ended = bool(end) and date[: len(end)] > end
    return has_begun and not has_ended
