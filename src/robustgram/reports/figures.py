"""Save figures. Matplotlib is an extra, so it is imported only on use."""

from pathlib import Path
from typing import Any

from ..formats import destination
from ..runtime.errors import UsageError, extra


def require_matplotlib() -> None:
    extra("matplotlib", "plots", "Figures")


def check(path: Path) -> None:
    """Fail now if a figure could not be saved later."""
    require_matplotlib()
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise UsageError(f"A figure's name must end in .png, .svg or .pdf, and {path} does not.")
    destination.check(path)


def save(figure: Any, path: Path) -> None:
    with destination.replacing(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=110)
