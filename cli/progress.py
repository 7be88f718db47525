"""Progress on stderr: bars on a terminal, and plain lines elsewhere."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.text import Text

from kgplatform.cli.output import console, plain
from kgplatform.core.progress import Advance, Progress

_WORTH_A_LINE = 1.0  # seconds


class _Rate(bars.ProgressColumn):
    def render(self, task: bars.Task) -> Text:
        total = f"/{task.total:,.0f}" if task.total else ""
        rate = f"  {task.speed:,.0f}/s" if task.speed else ""
        return Text(
            f"{task.completed:,.0f}{total} {task.fields['unit']}{rate}" if task.completed or total else "", "dim"
        )


class Bars(Progress):
    def __init__(self) -> None:
        self._console = console(stderr=True)
        columns = (
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            _Rate(),
            bars.TimeElapsedColumn(),
            bars.TimeRemainingColumn(),
        )
        self._bars = bars.Progress(
            *columns, console=self._console, transient=True, refresh_per_second=4, redirect_stdout=False
        )

    def note(self, message: str) -> None:
        self._console.print(plain(message), style="dim", soft_wrap=True)

    @contextmanager
    def step(self, description: str, total: int | None = None, unit: str = "") -> Iterator[Advance]:
        if self._console.is_terminal:
            self._bars.start()
        task, started = self._bars.add_task(description, total=total, unit=unit), time.monotonic()
        try:
            yield lambda units: self._bars.advance(task, units)
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks and self._console.is_terminal:
                self._bars.stop()
        if (seconds := time.monotonic() - started) >= _WORTH_A_LINE:
            self.note(f"{description}: {seconds:.0f} s")
