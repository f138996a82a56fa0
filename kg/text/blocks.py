"""The spellings that the user has blocked."""

from collections import defaultdict
from collections.abc import Iterable

from kg.text.normalise import blank_possessives
from loaders.records import Block


class Blocks:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self._concepts: defaultdict[str, set[str | None]] = defaultdict(set)
        for spelling, concept in blocks:
            self._concepts[_tidy(spelling)].add(concept)

    def stop(self, surface: str, concept: str, gene: str | None) -> bool:
        """A block with a capital in it holds for that letter case only, and one in lower case for any."""
        spelling = _tidy(surface)
        return any(
            not self._concepts[form].isdisjoint((None, concept, gene or concept))
            for form in (spelling, spelling.lower())
            if form in self._concepts
        )


def _tidy(spelling: str) -> str:
    return blank_possessives(spelling).rstrip()
