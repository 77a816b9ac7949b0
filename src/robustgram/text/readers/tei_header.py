"""Make columns of what TEI says of a text and of its speakers."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

from ..values import first_meaning

Path: TypeAlias = tuple[Element, ...]  # an element's ancestors, and itself last

PREFERRED = {"corr", "reg", "expan", "lem"}  # sides of a choice
_LONGEST = 1000  # characters of a cell
_APART = 20  # years between a text's dates that get a warning
_OF_PEOPLE = {"author", "editor", "person", "persName", "personGrp", "org", "respStmt"}
_UNDATED = {"revisionDesc", "note", "encodingDesc", "seriesStmt", "series", *_OF_PEOPLE}
_KINDS = {  # of date, by the type of the element or of the nearest above it
    "written": "writ|creat|compos|^sent$",
    "first_edition": "first|^print$",
    "premiere": "premiere|perform",
    "digital": "digital|electronic",
    "source": "source",
    "": "birth|death|receiv|access",
}
_PLACES = {"creation": "written", "origDate": "written", "sourceDesc": "source"}
_PLACES |= {"settingDesc": "setting", "editionStmt": "edition", "publicationStmt": "digital"}
_BOUNDED = re.compile(r"\b(?:after|before|between|not|nach|vor|après|avant|post|ante)\b", re.I)
_FIRST_DIGITAL_YEAR = 1971  # Project Gutenberg's. No digital edition is older.
_REPRINTS = {"printSource", "originalSource"}
_PARTIES = "politicalParty", "parliamentaryGroup"


def _paths(element: Element, above: Path = ()) -> Iterator[Path]:
    """Each element after those inside it."""
    stack = [((*above, element), iter(element))]
    while stack:
        if (child := next(stack[-1][1], None)) is None:
            yield stack.pop()[0]
        else:
            stack.append(((*stack[-1][0], child), iter(child)))


def _spelt(element: Element, depth: int = 20) -> str:
    if element.tag == "choice" and len(element):
        return _spelt(min(element, key=lambda side: side.tag not in PREFERRED), depth - 1)
    parts = [element.text or ""]
    for child in element if depth else ():
        gap = " " if child.tag in ("forename", "surname", "p", "lb", "persName") else ""
        own = "" if child.tag in ("note", "idno") else _spelt(child, depth - 1)
        parts += [gap, own, child.tail or ""]
    return "".join(parts)


def text_of(element: Element) -> str:
    """An element's text, or else the value that it has in an attribute."""
    text = " ".join(_spelt(element).split())[:_LONGEST]
    if element.tag == "language":
        return element.get("ident", text)
    return text or next(filter(None, map(element.get, ("value", "key", "when", "atLeast"))), "")


def _date_of(element: Element) -> str:
    """A date or a range, from the attributes, or from a text that names only one year."""
    if exact := next(filter(None, map(element.get, ("when", "when-iso", "value"))), ""):
        return exact.replace("/", "..")
    low, high = (
        next(
            (
                element.get(name + iso, "")
                for name in own
                for iso in ("", "-iso")
                if element.get(name + iso)
            ),
            "",
        )
        for own in (("from", "notBefore"), ("to", "notAfter"))
    )
    if low or high:
        return low if low == high else f"{low}..{high}"
    bare = (text := text_of(element)).strip(" .,;:[]()?")
    if (value := first_meaning(bare)) and value.is_year:
        return bare
    years = set(re.findall(r"(?<![\d/-])\d{4}(?![\d/–-])", text))
    one = len(years) == 1 and not _BOUNDED.search(text)
    return years.pop() if one else text if any(map(str.isdecimal, text)) else ""


def _kind_of(path: Path) -> str:
    if any(own.tag in _UNDATED for own in path):
        return ""
    for label in filter(None, (own.get("type", "").lower() for own in reversed(path))):
        for kind, pattern in _KINDS.items():
            if re.search(pattern, label):
                return kind
    tags = {own.tag for own in path}
    usual = "" if "event" in tags else "other"
    return next((kind for tag, kind in _PLACES.items() if tag in tags), usual)


def _years(text: str) -> tuple[float, float]:
    value = first_meaning(text)
    return (float(value.first[0]), float(value.last[0])) if value else (float("inf"),) * 2


def year_of(date: str) -> str:
    """The year of a date, or the years of a range. What is not understood stays as it is."""
    if not first_meaning(date):
        return date
    first, last = (f"{end:.0f}" if abs(end) < 10_000 else "" for end in _years(date))
    return first if first == last else f"{first}..{last}"


@dataclass
class Header:
    cells: dict[str, str] = field(default_factory=dict)  # from each element's first use
    dates: dict[str, str] = field(default_factory=dict)  # the earliest of each kind
    reprinted: bool = False  # the date of the source is of one that is typed as a later edition

    def add(self, root: Element) -> None:
        several = len([*root.iter("person")]) > 1  # then none of them describes the text
        of_digital_sources = []
        for path in _paths(root):
            name, above = path[-1].tag, {own.get("type", own.tag) for own in path}
            if name in ("date", "origDate", "creation", "event"):
                if (kind := _kind_of(path)) and (date := _date_of(path[-1])):
                    self.dates[kind] = min(self.dates.get(kind, date), date, key=_years)
                    self.reprinted |= kind == "source" and bool(_REPRINTS & above)
                    if kind == "digital" and "sourceDesc" in above:
                        of_digital_sources.append(date)
            elif name.endswith(("Stmt", "Desc", "Header")) or root.tag != "teiHeader":
                continue
            elif not (several and "listPerson" in above) and (text := text_of(path[-1])):
                self.cells.setdefault(name, text)
                for action, column in (("sent", "sender"), ("received", "recipient")):
                    if name in ("persName", "name", "orgName") and action in above:
                        self.cells.setdefault(column, text)
        for date in of_digital_sources:
            self._add_date_of_digital_source(date)

    def _add_date_of_digital_source(self, date: str) -> None:
        """Take a digital source's date for the work's, if it is too early for a digital edition."""
        source_year = _years(self.dates.get("source", ""))[0]
        latest = _FIRST_DIGITAL_YEAR if source_year == float("inf") else source_year
        if _years(date)[1] < latest:
            self.dates["source"] = date
            self.reprinted = False

    def within(self, corpus: "Header") -> "Header":
        """The header of a text, with what its corpus says wherever it says nothing itself."""
        dates = self.dates if self.taken() else corpus.dates | self.dates
        return Header(corpus.cells | self.cells, dates, self.reprinted)

    def taken(self) -> str:
        """The kind of date that is the text's: of its writing, first edition or first performance.

        A range for the writing gives way to a first edition or performance that soon followed it.
        """
        dates = self.dates
        public = [kind for kind in ("first_edition", "premiere") if kind in dates]
        first = min(public, key=lambda kind: _years(dates[kind]), default="")
        if "written" in dates:
            start, end = _years(dates["written"])
            vague = first and (start != end or end == float("inf"))
            return first if vague and _years(dates[first])[0] <= end + 10 else "written"
        if (
            "source" in dates
            and not first_meaning(dates["source"])
            and (own := dates.get("edition"))
        ):
            return "edition" if own[:3] in dates["source"] else "source"  # as in EEBO's [165-?]
        return first or next((k for k in ("source", "setting", "other") if k in dates), "")

    def far_apart(self) -> bool:
        kinds = "written", "first_edition", "premiere", "source"
        spans = [
            _years(self.dates[kind]) for kind in kinds if first_meaning(self.dates.get(kind, ""))
        ]
        return bool(spans) and max(own[0] for own in spans) - min(own[1] for own in spans) >= _APART

    def columns(self) -> dict[str, str]:
        date = self.dates.get(kind := self.taken(), "")
        others = {f"date_{own}": text for own, text in self.dates.items()}
        return self.cells | others | {"date": date, "year": year_of(date), "date_from": kind}


@dataclass
class People:
    """The persons and parties that speeches may point to, by their IDs."""

    cells: dict[str, dict[str, str]] = field(default_factory=dict)
    memberships: dict[str, list[Mapping[str, str]]] = field(default_factory=dict)
    parties: dict[str, tuple[int, str]] = field(default_factory=dict)  # a rank, and a name

    def add(self, root: Element) -> None:
        for own in root.iter():
            key = own.get("xml:id") or own.get("id", "")
            if own.tag == "org" and (role := own.get("role")) in _PARTIES:
                names = sorted(own.findall("orgName"), key=lambda name: name.get("full") != "abb")
                self.parties[key] = _PARTIES.index(role), text_of(names[0]) if names else key
            elif own.tag in ("person", "personGrp") and key:
                cells = {part.tag: text_of(part) for part in reversed(own)}
                cells |= {n: value for n, value in own.items() if n not in ("xml:id", "id")}
                if born := own.findall("birth"):
                    cells["birth"] = _date_of(born[0])
                cells["speaker"] = cells.pop("persName", "") or cells.pop("name", "") or key
                self.cells[key] = cells
                self.memberships[key] = [part.attrib for part in own.findall("affiliation")]

    def inner(self) -> "People":
        """The same people, to whom a text can add its own without changing these."""
        parts: list[Any] = [ChainMap({}, own) for own in vars(self).values()]
        return People(*parts)

    def of(self, who: str, date: str) -> dict[str, str]:
        """What is known of a speaker on a date, or what several speakers have in common."""
        first, *others = [self._one(key.rpartition("#")[2], date) for key in who.split()] or [{}]
        return {n: cell for n, cell in first.items() if all(own.get(n) == cell for own in others)}

    def _one(self, key: str, date: str) -> dict[str, str]:
        def holds(membership: Mapping[str, str]) -> bool:
            start, end = membership.get("from", ""), membership.get("to", "")
            return start[: len(date)] <= date and (not end or date[: len(end)] <= end)

        current = (own.get("ref", "") for own in self.memberships.get(key, ()) if holds(own))
        found = {self.parties.get(ref.rpartition("#")[2]) for ref in current}
        ranked = sorted(filter(None, found))
        party = "; ".join(name for rank, name in ranked if rank == ranked[0][0])
        return self.cells.get(key, {}) | ({"party": party} if party else {})
