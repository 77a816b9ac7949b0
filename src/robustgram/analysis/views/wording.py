"""Reword a message for someone who has the form of `explore` before them, and no command line."""

import re

# The labels are those of the form, in reports/page/workbench/question-form.js.
_REPLACEMENTS = (
    (r"\bgive (?=--(?:cluster|control) \w)", "choose "),
    (r"\bGive (?=--(?:cluster|control) \w)", "Choose "),
    (r"--cluster none", "“Each document” under “One source”"),
    (r"--control none", "“Nothing” under “Hold fixed”"),
    (r"(?<=hoose )--cluster ([^\s,]+)", r"“\1” under “One source”"),
    (r"^--control (?=\S+ is)", "The column "),
    (r"--cluster\b", "“One source”"),
    (r"--control\b", "“Hold fixed”"),
    (r"^--step\b", "The length of each period"),
    (r"a (larger|longer) --step", "longer periods"),
    (r"a smaller --step", "shorter periods"),
    (r"--step\b", "“Length of each period”"),
    (r"--where (?=[^\s=]+=)", ""),
    (r"--where\b", "“Which documents”"),
    (r"--by\b( COLUMN)?", "“Group by”"),
    (r"--towards\b", "the concept"),
    (r"--away-from\b", "its opposite"),
    (r"--other-words\b", "“Only passages with other words”"),
    (r"\btoken(s?)\b( \(words\))?", r"word\1"),
    # A page has no such settings.
    (r" Try a larger --window[^.]*\.", ""),
    (r"Add text, or give --kinds \d+\.", "Add text."),
)
# A message names a user's words between apostrophes. Those are never reworded.
_QUOTED = re.compile(r"""((?<!\w)'[^']*'(?!\w)|(?<!\w)"[^"]*"(?!\w))""")


def for_the_page(message: str) -> str:
    """The message, with the form's fields in place of flags."""
    pieces = _QUOTED.split(message)  # the quoted pieces are at the odd indices
    return "".join(piece if index % 2 else _reword(piece) for index, piece in enumerate(pieces))


def _reword(text: str) -> str:
    for pattern, replacement in _REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    return text
