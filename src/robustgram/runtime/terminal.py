"""Escape the characters in a user's text that a terminal would obey, instead of showing them."""

import re

# Control codes, line separators, and the marks that change the direction of the text after them.
STEERING = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """The text on one line, with an escape such as \\x1b for each character of STEERING."""
    return STEERING.sub(lambda match: ascii(match[0])[1:-1], text)
