"""Save figures. Matplotlib is an extra, so it is imported only on use."""

import re
import warnings
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..formats import destination, output_kinds
from ..runtime.errors import UsageError, extra, some, warn
from ..runtime.terminal import harmless


def require_matplotlib() -> None:
    extra("matplotlib", "plots", "Figures")


def check(path: Path) -> None:
    """Fail now if a figure could not be saved later."""
    require_matplotlib()
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError(f"A figure's name must end in .png, .svg or .pdf, and {path} does not.")
    destination.check(path, output_kinds.FIGURE)


def lettering(text: object) -> str:
    """Users' text for a figure, with escapes for the characters that XML does not allow."""
    return re.sub(
        "[\\ud800-\\udfff\\ufffe\\uffff]", lambda c: ascii(c[0])[1:-1], harmless(str(text))
    )


def _fonts() -> Iterator[tuple[str, Container[int]]]:
    """Each installed font's family and characters, with the usual one first."""
    from matplotlib import font_manager

    manager = font_manager.fontManager
    usual = manager.findfont(font_manager.FontProperties())
    listed = sorted(manager.ttflist, key=lambda f: (f.style != "normal", f.weight != 400, f.fname))
    files = [usual, *(font.fname for font in listed)]
    # Matplotlib's list is made once, so it lacks fonts that were installed since.
    for file in dict.fromkeys([*files, *sorted(font_manager.findSystemFonts())]):
        with suppress(OSError, RuntimeError):  # it is a kind of font that cannot be drawn
            if file not in files:
                manager.addfont(file)
            font = font_manager.get_font(file)
            if font.scalable and not font.family_name.startswith((".", "Last", "cm")):
                yield font.family_name, font.get_charmap()


def _choose_fonts(figure: Any, path: Path) -> None:
    """Give the figure's texts installed fonts for the characters that the usual one lacks."""
    from matplotlib.text import Text

    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    lacking, first = {c for text in texts for c in text.get_text() if c.isprintable()}, True
    for family, characters in _fonts() if lacking else ():
        found = {character for character in lacking if ord(character) in characters}
        for text in [] if first else [text for text in texts if found & {*text.get_text()}]:
            text.set(family=[*text.get_fontfamily(), family], weight="normal")  # it may lack bold
        lacking, first = lacking - found, False
        if not lacking:
            break
    if lacking:
        warnings.filterwarnings("ignore", "Glyph .* missing", module=__name__)  # one for each
        warn(
            f"{path} shows boxes for {some(sorted(lacking))}, which no installed font has. Install "
            "one that does, such as Noto Sans CJK for Chinese, Japanese and Korean (on Debian and "
            "Ubuntu: apt install fonts-noto-cjk), and draw it again."
        )


def save(figure: Any, path: Path) -> None:
    _choose_fonts(figure, path)
    with destination.replacing(path, output_kinds.FIGURE) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=300)
