"""Get plain values out of the elements of a TEI header, once it has been parsed into a tree."""

from collections.abc import Iterator
from typing import TypeAlias
from xml.etree.ElementTree import Element

ElementPath: TypeAlias = tuple[Element, ...]  # an element's ancestors from the root, and itself

# The alternatives in a <choice> or an <app> that are read: the corrected, regularised or expanded
# form, and the editor's reading.
PREFERRED_ALTERNATIVES = {"corr", "reg", "expan", "lem"}
_LONGEST_CELL = 1000  # characters
_DEEPEST_TEXT = 20  # levels below an element from which its text is gathered
_STARTS_A_WORD = {"forename", "surname", "p", "lb", "persName"}
_ASIDES = {"note", "idno"}  # which are no part of their parent's text


def element_paths(root: Element) -> Iterator[ElementPath]:
    """The path to each element of a tree. An element comes after those inside it."""
    stack: list[tuple[ElementPath, Iterator[Element]]] = [((root,), iter(root))]
    while stack:
        path, unvisited_children = stack[-1]
        child = next(unvisited_children, None)
        if child is None:
            stack.pop()
            yield path
        else:
            stack.append(((*path, child), iter(child)))


def first_attribute(element: Element, *names: str) -> str:
    """The value of the first of these attributes that is there and not empty, or else ""."""
    for name in names:
        value = element.get(name)
        if value:
            return value
    return ""


def text_of(element: Element) -> str:
    """An element's text, or else the value in its attributes. A <language> gives its code."""
    text = " ".join(_inner_text(element, _DEEPEST_TEXT).split())[:_LONGEST_CELL]
    if element.tag == "language":
        return element.get("ident", text)
    if text:
        return text
    return first_attribute(element, "value", "key", "when", "atLeast")


def _inner_text(element: Element, levels_left: int) -> str:
    """The text inside an element, without asides, and with one alternative of each <choice>."""
    if element.tag == "choice" and len(element):
        preferred = (child for child in element if child.tag in PREFERRED_ALTERNATIVES)
        return _inner_text(next(preferred, element[0]), levels_left - 1)
    parts = [element.text]
    if levels_left:
        for child in element:
            if child.tag in _STARTS_A_WORD:
                parts.append(" ")
            if child.tag not in _ASIDES:
                parts.append(_inner_text(child, levels_left - 1))
            parts.append(child.tail)
    return "".join(filter(None, parts))
