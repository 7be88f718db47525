"""Progress on stderr: bars on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress as bars
from rich.text import Text

from kgplatform.cli.output import console, plain
from kgplatform.runtime.progress import Advance, Progress

_WORTH_A_LINE = 1.0  # seconds
_LINE_EVERY = 30.0  # seconds, where there is no terminal


class _Rate(bars.ProgressColumn):
    def render(self, task: bars.Task) -> Text:
        return Text(_count(task), "dim")


def _count(task: bars.Task) -> str:
    total = f"/{task.total:,.0f}" if task.total else ""
    rate = f", {task.speed:,.{0 if task.speed >= 10 else 2}f}/s" if task.speed else ""
    return f"{task.completed:,.0f}{total} {task.fields['unit']}".strip() + rate if task.completed or total else ""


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
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=sys.stdout.isatty(),
            speed_estimate_period=300,
        )

    def note(self, message: str) -> None:
        self._console.print(plain(message), style="dim", soft_wrap=True)

    def warn(self, message: str) -> None:
        self._console.print(plain(message), style="yellow", soft_wrap=True)

    @contextmanager
    def step(self, description: str, total: int | None = None, unit: str = "") -> Iterator[Advance]:
        if self._console.is_terminal:
            self._bars.start()
        task, started = self._bars.add_task(description, total=total, unit=unit), time.monotonic()
        told = started

        def advance(units: int) -> None:
            nonlocal told
            self._bars.advance(task, units)
            if not self._console.is_terminal and time.monotonic() - told >= _LINE_EVERY:
                told = time.monotonic()
                [state] = (other for other in self._bars.tasks if other.id == task)
                left = f", {timedelta(seconds=state.time_remaining)} left" if state.time_remaining else ""
                self.note(f"{description}: {_count(state)}{left}")

        try:
            yield advance
        finally:
            self._bars.remove_task(task)
            if not self._bars.tasks and self._console.is_terminal:
                self._bars.stop()
        if (seconds := time.monotonic() - started) >= _WORTH_A_LINE:
            self.note(f"{description}: {seconds:.0f} s")
