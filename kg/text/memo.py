"""A cache for the tagger's inner loop, where `functools.lru_cache` spends its time on keeping an order."""

from collections.abc import Callable
from typing import TypeVar

REMEMBERED = 300_000

Value = TypeVar("Value")


class Memo(dict[str, Value]):
    def __init__(self, work_out: Callable[[str], Value]) -> None:
        self._work_out = work_out

    def __missing__(self, text: str) -> Value:
        if len(self) >= REMEMBERED:
            self.clear()
        value = self[text] = self._work_out(text)
        return value
