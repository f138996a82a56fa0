"""An index, in memory, of the names of the concepts that the articles have."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kg.discovery.subjects import Candidate, Subject
from kg.text.lexicon import NEAR, likeness
from kg.text.normalise import WORD, blank_possessives, fold

# How many times as many articles a concept needs to come first with a worse sort of match.
NAME_BONUS = 100  # its name, against a synonym
START_BONUS = 3  # at the start, against a later word

_LAST_CHARACTER = chr(sys.maxunicode)


def _key(text: str) -> str:
    """A space before each word, so that a search can ask for the start of one."""
    if text.isascii():
        return " " + " ".join(WORD.findall(blank_possessives(text).lower()))
    return " " + " ".join(map(fold, WORD.findall(blank_possessives(text))))


class NameIndex:
    def __init__(self, rows: Iterable[Sequence[Any]]) -> None:
        """`rows` are those of the query explore/names."""
        records = sorted(map(tuple, rows))
        concepts = [record for record in records if not record[3]]
        self._subjects = [Subject(*concept[:3]) for concept in concepts]
        numbers = {subject.id: number for number, subject in enumerate(self._subjects)}
        # A gene stands for the records of its product.
        spellings = [
            (spelling, numbers[gene or concept_id], not gene and not position)
            for concept_id, name, _, gene, synonyms, *_ in records
            if (gene or concept_id) in numbers
            for position, spelling in enumerate([name, *synonyms])
        ]
        self._spellings = pa.array([spelling for spelling, _, _ in spellings], pa.string())
        self._keys = pa.array([_key(spelling) for spelling, _, _ in spellings], pa.string())
        words = pc.split_pattern(pc.utf8_ltrim(self._keys, " "), " ")
        order = pc.sort_indices(words.flatten())
        self._words = words.flatten().take(order)  # of all the keys, sorted
        self._word_places = pc.list_parent_indices(words).take(order).to_numpy()
        self._owners = np.array([owner for _, owner, _ in spellings], np.int64)
        self._is_name = np.array([is_name for _, _, is_name in spellings], bool)
        self._articles = np.array([concept[5] for concept in concepts], np.int64)
        self._years, self._year_counts = (
            np.fromiter(chain.from_iterable(concept[column] for concept in concepts), np.int64) for column in (6, 7)
        )
        self._year_owners = np.repeat(np.arange(len(concepts)), [len(concept[6]) for concept in concepts])

    def completions(self, text: str, until: int | None) -> Iterator[Candidate]:
        """The visible concepts in whose names each typed word begins a word, likeliest first."""
        key = _key(text)
        words = sorted(set(key.split()), key=len, reverse=True)
        if not words:
            return iter(())
        first, end = (bisect_left(self._words, bound, key=str) for bound in (words[0], words[0] + _LAST_CHARACTER))
        places = np.sort(self._word_places[first:end])
        keys = self._keys.take(places)
        for word in words[1:]:
            matches = pc.match_substring(keys, f" {word}")
            places, keys = places[matches.to_numpy(zero_copy_only=False)], keys.filter(matches)
        at_start = pc.starts_with(keys, key).to_numpy(zero_copy_only=False)
        weights = self._visible_articles(until)[self._owners[places]]
        weights = weights * np.where(self._is_name[places], NAME_BONUS, 1) * np.where(at_start, START_BONUS, 1)
        return self._best_first(places, weights)

    def near(self, text: str, until: int | None) -> Iterator[Candidate]:
        """The visible concepts with a name that the text may be a slip for."""
        key = _key(text)
        # As in the lexicon: a slip seldom hits both ends of a name.
        maybe = pc.or_(pc.starts_with(self._keys, key[:3]), pc.ends_with(self._keys, key[-4:]))
        places = np.flatnonzero(maybe.to_numpy(zero_copy_only=False))
        scores = likeness(key, self._keys.filter(maybe).to_pylist())
        articles = self._visible_articles(until)[self._owners[places]]
        weights = scores + np.log1p(articles * np.where(self._is_name[places], NAME_BONUS, 1))
        return self._best_first(places, weights * (scores >= NEAR) * (articles > 0))

    def commonest(self, kind: str, limit: int, most_articles: float = np.inf) -> list[Subject]:
        order = np.argsort(-self._articles, kind="stable")
        by_articles = map(self._subjects.__getitem__, order[self._articles[order] <= most_articles])
        return list(islice((subject for subject in by_articles if subject.kind == kind), limit))

    def _best_first(self, places: NDArray[Any], weights: NDArray[Any]) -> Iterator[Candidate]:
        seen = set()
        for place in places[np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]]:
            if (owner := self._owners[place]) not in seen:
                seen.add(owner)
                reason = "name" if self._is_name[place] else f'synonym "{self._spellings[place]}"'
                yield Candidate(self._subjects[owner], reason)

    def _visible_articles(self, until: int | None) -> NDArray[Any]:
        if until is None:
            return self._articles
        return np.bincount(self._year_owners, self._year_counts * (self._years <= until), len(self._subjects))
