"""Messages and progress bars, on stderr."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from kg.progress import Advance, Reporter, printable


class ConsoleReporter(Reporter):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)

    def say(self, message: str) -> None:
        self._console.print(printable(message), soft_wrap=True)

    @contextmanager
    def step(self, description: str, total: float | None = None) -> Iterator[Advance]:
        started = time.perf_counter()
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
        )
        is_live = self._console.is_terminal
        if not is_live:
            self.say(f"{description}...")
        bar = progress.Progress(*columns, console=self._console, transient=True, disable=not is_live)
        with bar:
            task = bar.add_task(description, total=total)
            yield lambda amount: bar.advance(task, amount)
        self.say(f"{description if is_live else '  done'}: {time.perf_counter() - started:.1f} s")
