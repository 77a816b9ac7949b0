"""Save figures, with fonts that can show the user's words.

Matplotlib is an optional extra, so this file imports it only on use. Commands can therefore import
this file, and call `check` before they start any long work.
"""

import re
import warnings
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..formats import destination, output_kinds
from ..runtime.errors import UsageError, import_extra, list_some, warn
from ..runtime.terminal import harmless

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontEntry
    from matplotlib.text import Text

# Half of a surrogate pair, or one of two non-characters. An SVG file is XML, which forbids them.
_FORBIDDEN_IN_XML = re.compile(r"[\ud800-\udfff\ufffe\uffff]")
# How the names of unsuitable fonts start: macOS's hidden fonts, Last Resort, which has only
# placeholders, and TeX's Computer Modern, which puts symbols at the codes of other characters.
_UNSUITABLE_FAMILIES = (".", "Last", "cm")
_REGULAR_WEIGHT = 400  # of a font that is neither light nor bold
_PRINT_RESOLUTION = 300  # dots per inch
_MOST_PIXELS = 50_000_000
_MOST_PIXELS_ON_A_SIDE = 30_000


def require_matplotlib() -> None:
    import_extra("matplotlib", "plots", "Figures")


def check(path: Path) -> None:
    """Fail now if a figure could not be saved later."""
    require_matplotlib()
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError(f"A figure's name must end in .png, .svg or .pdf, and {path} does not.")
    destination.check(path, output_kinds.FIGURE)


def escape(text: object) -> str:
    """A user's text for a figure, with an escape such as \\x1b for each character that XML forbids.

    A caller should also give Matplotlib `parse_math=False`, or "$" would start a formula.
    """
    one_line = harmless(str(text))
    return _FORBIDDEN_IN_XML.sub(lambda match: ascii(match[0])[1:-1], one_line)


def shorten(text: object, most_characters: int) -> str:
    """Like `escape`, but a text that is too long ends in "…"."""
    label = escape(text)
    return label if len(label) <= most_characters else f"{label[: most_characters - 1]}…"


def save(figure: "Figure", path: Path) -> None:
    """Save a figure in the format that its file's ending names."""
    missing_characters = _add_fallback_fonts(figure)
    if missing_characters:
        # Matplotlib would give a warning of its own for each character.
        warnings.filterwarnings("ignore", "Glyph .* missing", module=__name__)
        warn(
            f"{path} shows boxes for {list_some(sorted(missing_characters))}, which no installed "
            "font has. Install one that does, such as Noto Sans CJK for Chinese, Japanese and "
            "Korean (on Debian and Ubuntu: apt install fonts-noto-cjk), and draw it again."
        )
    file_format = path.suffix.lower().removeprefix(".")
    with destination.replacing(path, output_kinds.FIGURE) as draft:
        figure.savefig(draft, format=file_format, dpi=_resolution(figure))


def _resolution(figure: "Figure") -> float:
    """Dots per inch: enough for print, unless the picture would be too large to draw or to open."""
    width, height = figure.get_size_inches()
    by_area = (_MOST_PIXELS / (width * height)) ** 0.5
    by_side = _MOST_PIXELS_ON_A_SIDE / max(width, height)
    return float(min(_PRINT_RESOLUTION, by_area, by_side))


def _add_fallback_fonts(figure: "Figure") -> set[str]:
    """Give the figure's texts further fonts, for the characters that the default font lacks.

    The result is the characters that no installed font has.
    """
    from matplotlib.text import Text

    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    missing: set[str] = set()
    for text in texts:
        missing.update(filter(str.isprintable, text.get_text()))
    if not missing:
        return missing

    for font_number, (family, code_points) in enumerate(_fonts()):
        supplied = {character for character in missing if ord(character) in code_points}
        is_default_font = font_number == 0  # which every text has already
        if not is_default_font:
            _add_font(texts, family, supplied)
        missing -= supplied
        if not missing:
            break
    return missing


def _add_font(texts: list["Text"], family: str, characters: set[str]) -> None:
    """Add a font to each text that has any of these characters."""
    for text in texts:
        if not characters.isdisjoint(text.get_text()):
            families = [*text.get_fontfamily(), family]
            text.set(family=families, weight="normal")  # since the font may have no bold


def _fonts() -> Iterator[tuple[str, Container[int]]]:
    """Each installed font's family and the code points that it covers. The default comes first."""
    from matplotlib import font_manager

    manager = font_manager.fontManager
    known_files: list[str] = [manager.findfont(font_manager.FontProperties())]
    for entry in sorted(manager.ttflist, key=_plainest_first):
        known_files.append(entry.fname)
    # Matplotlib makes its list only once, so that list lacks the fonts that were installed since.
    system_files = sorted(font_manager.findSystemFonts())

    for file in dict.fromkeys(known_files + system_files):
        with suppress(OSError, RuntimeError):  # from a kind of font that Matplotlib cannot draw
            if file not in known_files:
                manager.addfont(file)
            font = font_manager.get_font(file)
            if font.scalable and not font.family_name.startswith(_UNSUITABLE_FAMILIES):
                yield font.family_name, font.get_charmap()


def _plainest_first(font: "FontEntry") -> tuple[bool, bool, str]:
    """A key that sorts upright fonts before slanted ones, and then regular weights first."""
    return font.style != "normal", font.weight != _REGULAR_WEIGHT, font.fname
