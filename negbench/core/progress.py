"""Notes and progress bars, all on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

LONG_SECONDS = 20  # work that takes longer says so first
_SECONDS_BETWEEN_LOG_LINES = 20
_bars_hidden = _foretold = False


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that it cannot steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def duration(seconds: float) -> str:
    if seconds >= 90 * 60:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{seconds:.{int(seconds < 10)}f} s"


def foretell(subject: str, seconds: float, whole: bool = False) -> None:
    """Says how long work will take, if it is long and no part of a `whole` that was foretold."""
    global _foretold
    if seconds > LONG_SECONDS and (whole or not (_foretold or _bars_hidden)):
        note(f"{subject} will take about {duration(seconds)}.")
    _foretold = seconds > LONG_SECONDS if whole else _foretold


def hide_bars() -> None:
    """For a worker, whose bars would draw over those of the others."""
    global _bars_hidden
    _bars_hidden = True


def _console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def note(message: str) -> None:
    _console().print(printable(message), soft_wrap=True)


@contextmanager
def progress_bar(title: str, total: float | None = None) -> Iterator[Callable[[float, str], None]]:
    """Yields `update(completed, status)`. A log gets an occasional line in place of the bar."""
    console = _console()
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TextColumn("{task.fields[status]}", markup=False),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=_bars_hidden or not console.is_terminal,
    ) as bar:
        task = bar.add_task(printable(title), total=total, status="")
        last_line = time.monotonic()

        def update(completed: float, status: str) -> None:
            nonlocal last_line
            bar.update(task, completed=completed, status=status)
            if bar.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
                last_line = time.monotonic()
                note(f"{title}: {status}")

        yield update
