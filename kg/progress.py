"""How long work tells the user what it is doing."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

Advance = Callable[[float], None]


_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


class Reporter:
    """Says nothing. An interface overrides both methods."""

    def say(self, message: str) -> None:
        pass

    @contextmanager
    def step(self, description: str, total: float | None = None) -> Iterator[Advance]:
        yield lambda amount: None


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some_of(names: Sequence[str], shown: int = 3) -> str:
    return "; ".join([*names[:shown], *[f"{len(names) - shown:,} more"] * (len(names) > shown)])
