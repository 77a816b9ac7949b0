"""Progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from rich import progress as rich_progress
from rich.console import Console

from .terminal import harmless

_SECONDS_BETWEEN_LINES = 5.0

Advance = Callable[[int, str], None]  # takes the units just done, and a few words on the state


def _abbreviate(number: float) -> str:
    """A number in a few characters, such as 12.5, 340k or 1.2M."""
    if number < 1e3:
        return f"{number:.3g}"
    if number < 1e6:
        return f"{number / 1e3:.0f}k"
    return f"{number / 1e6:.1f}M"


class _Meter:
    """How far some work has got. Its text is like " 40%  epoch 2  1.2M words/s  0:00:07 left"."""

    def __init__(self, total: int, unit: str) -> None:
        self.total = max(total, 1)
        self.unit = unit
        self.units_done = 0
        self.state = ""
        self.start_time = time.monotonic()

    def _time_left(self, rate: float) -> str:
        if not rate:
            return "?"
        units_left = max(self.total - self.units_done, 0)
        return str(timedelta(seconds=round(units_left / rate)))

    def __str__(self) -> str:
        seconds = max(time.monotonic() - self.start_time, 1e-6)
        rate = self.units_done / seconds
        share = min(self.units_done / self.total, 1)
        parts = [f"{share:4.0%}"]
        if self.state:
            parts.append(self.state)
        parts.append(f"{_abbreviate(rate)} {self.unit}/s")
        parts.append(f"{self._time_left(rate)} left")
        return "  ".join(parts)


class Progress:
    """Tells the user how long work is going, or stays silent."""

    def __init__(self, shown: bool | None = False) -> None:
        """If `shown` is None, progress is shown only on a terminal or in a notebook."""
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._can_redraw = self._console.is_jupyter or bool(sys.stderr and sys.stderr.isatty())
        self._shown = self._can_redraw if shown is None else shown

    def __reduce__(self) -> tuple[type["Progress"], tuple[()]]:
        return Progress, ()  # a copy in another process shows nothing

    def say(self, text: str) -> None:
        """Print a message, if progress is shown."""
        if not (self._shown and sys.stderr):
            return
        lines = [harmless(line) for line in text.split("\n")]
        with suppress(OSError, ValueError):  # a broken or closed stream must not end the work
            print(*lines, sep="\n", file=sys.stderr, flush=True)

    @contextmanager
    def bar(self, label: str, total: int, unit: str, *, keep: bool = True) -> Iterator[Advance]:
        """Show work going from 0 to `total`. Without `keep`, nothing stays when it is done."""
        show = self._live_bar if self._shown and self._can_redraw else self._plain_lines
        with show(label, _Meter(total, unit), keep) as advance:
            yield advance

    @contextmanager
    def _live_bar(self, label: str, meter: _Meter, keep: bool) -> Iterator[Advance]:
        """Show the meter as a bar that is redrawn in place."""
        display = rich_progress.Progress(
            rich_progress.TextColumn(label, markup=False),
            rich_progress.BarColumn(bar_width=None),
            rich_progress.TextColumn("{task.fields[meter]}", markup=False),
            console=self._console,
            refresh_per_second=4,
            transient=not keep,
        )
        task = display.add_task("", total=meter.total, meter=meter)

        def advance(units: int, state: str) -> None:
            meter.units_done += units
            meter.state = state
            display.update(task, completed=meter.units_done)

        try:
            with suppress(OSError):
                display.start()
            yield advance
        finally:
            with suppress(OSError):
                display.stop()

    @contextmanager
    def _plain_lines(self, label: str, meter: _Meter, keep: bool) -> Iterator[Advance]:
        """Show the meter on a new line every few seconds, as suits a log file."""
        next_line_time = meter.start_time + _SECONDS_BETWEEN_LINES

        def advance(units: int, state: str) -> None:
            nonlocal next_line_time
            meter.units_done += units
            meter.state = state
            if time.monotonic() > next_line_time and meter.units_done < meter.total:
                next_line_time = time.monotonic() + _SECONDS_BETWEEN_LINES
                self.say(f"{label} {meter}")

        yield advance
        if keep:
            self.say(f"{label} {meter}")
