"""Make columns of what TEI's lists of persons and parties say of a speaker."""

from collections import ChainMap
from collections.abc import Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .tei_dates import date_of
from .tei_elements import first_attribute, text_of

_PARTY_ROLES = "politicalParty", "parliamentaryGroup"  # of an <org>, with the preferred one first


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
    """A party under its abbreviation, or else the first of its names, or else its ID."""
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
    """Whether a date lies between an affiliation's `from` and `to`, either of which may be missing.

    ISO dates sort as text. Two are compared only as far as the shorter goes, so "1850" lies within
    an affiliation from "1850-06-01", and "1850-06-01" lies within an affiliation to "1850".
    """
    start = affiliation.get("from", "")
    end = affiliation.get("to", "")
    has_begun = start[: len(date)] <= date
    has_ended = bool(end) and date[: len(end)] > end
    return has_begun and not has_ended
