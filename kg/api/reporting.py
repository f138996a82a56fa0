"""Messages and progress as plain lines, which a notebook shows as well as a terminal does."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kg.progress import Advance, Reporter, printable


class PlainReporter(Reporter):
    def say(self, message: str) -> None:
        print(printable(message), file=sys.stderr, flush=True)

    @contextmanager
    def step(self, description: str, total: float | None = None) -> Iterator[Advance]:
        done, shown = 0.0, ""

        def advance(amount: float) -> None:
            nonlocal done, shown
            done += amount
            if total and shown != (shown := f"{done / total:.0%}"):
                print(f"\r  {shown}", end="", file=sys.stderr, flush=True)

        self.say(f"{description}...")
        try:
            yield advance
        finally:
            if shown:
                self.say("")
