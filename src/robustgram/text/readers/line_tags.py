"""Parse the tags that stand on their own lines in files that are not well-formed XML."""

import re

from ..mending import decode_entities

# A start or end tag, such as <text id="a" year=1901> or </s>.
TAG = re.compile(
    r"<(?P<slash>/?)(?P<name>[\w.:-]+)"
    r"""(?P<attributes>(?:\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+))*)"""
    r"\s*/?>\s*"
)
# A name and a value that has double quotes, single quotes or none: id="a", id='a' or id=a.
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")


def tag_attributes(tag: str) -> dict[str, str]:
    """The attributes in a tag's text, by name, with their entities decoded."""
    attributes = {}
    for name, double_quoted, single_quoted, unquoted in _ATTRIBUTE.findall(tag):
        value = double_quoted + single_quoted + unquoted  # two of the three are empty
        attributes[name] = decode_entities(value)
    return attributes
