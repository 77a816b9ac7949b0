"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from rich import progress as bars
from rich.console import Console

from .terminal import harmless

_LINE_EVERY = 5.0  # seconds between plain lines

Advance = Callable[[int, str], None]  # takes the units just done, and a few words on the state


def _short(number: float) -> str:
    if number < 1e3:
        return f"{number:.3g}"
    return f"{number / 1e6:.1f}M" if number >= 1e6 else f"{number / 1e3:.0f}k"


class _Meter:
    def __init__(self, total: int, unit: str) -> None:
        self.total, self.unit, self.done, self.state = max(total, 1), unit, 0, ""
        self.start = time.monotonic()

    def __str__(self) -> str:
        rate = self.done / max(time.monotonic() - self.start, 1e-6)
        left = timedelta(seconds=round(max(self.total - self.done, 0) / rate)) if rate else "?"
        share = min(self.done / self.total, 1)
        parts = f"{share:4.0%}", self.state, f"{_short(rate)} {self.unit}/s", f"{left} left"
        return "  ".join(filter(None, parts))


class Progress:
    def __init__(self, shown: bool | None = False) -> None:
        """With None, progress is shown only on a terminal or in a notebook."""
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._live = self._console.is_jupyter or bool(sys.stderr and sys.stderr.isatty())
        self._shown = self._live if shown is None else shown

    def __reduce__(self) -> tuple[type["Progress"], tuple[()]]:
        return Progress, ()  # a copy in another process shows nothing

    def say(self, text: str) -> None:
        if self._shown and sys.stderr:
            with suppress(OSError, ValueError):  # a broken or closed stream must not end the work
                print(*map(harmless, text.split("\n")), sep="\n", file=sys.stderr, flush=True)

    @contextmanager
    def bar(self, label: str, total: int, unit: str, *, keep: bool = True) -> Iterator[Advance]:
        """Show work going from 0 to `total`. Without `keep`, nothing stays when it is done."""
        meter = _Meter(total, unit)
        live = self._shown and self._live
        display = bars.Progress(
            bars.TextColumn(label, markup=False),
            bars.BarColumn(bar_width=None),
            bars.TextColumn("{task.fields[meter]}", markup=False),
            console=self._console,
            refresh_per_second=4,
            transient=not keep,
        )
        task = display.add_task("", total=meter.total, meter=meter)
        due = meter.start + _LINE_EVERY

        def advance(units: int, state: str) -> None:
            nonlocal due
            meter.done, meter.state = meter.done + units, state
            if live:
                display.update(task, completed=meter.done)
            elif time.monotonic() > due and meter.done < meter.total:
                due = time.monotonic() + _LINE_EVERY
                self.say(f"{label} {meter}")

        if live:
            try:
                with suppress(OSError):
                    display.start()
                yield advance
            finally:
                with suppress(OSError):
                    display.stop()
        else:
            yield advance
            if keep:
                self.say(f"{label} {meter}")
