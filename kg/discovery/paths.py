"""The A-B-C paths from one A to many targets."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kg.discovery.literature import Literature
from kg.discovery.subjects import Subject
from kg.scoring.association import association
from kg.scoring.pair import Links
from kg.text.normalise import singular, words

STRONGEST_PATHS = 10
A_SAMPLE = 5_000  # articles from which a hub's first steps are counted
SAME_THING = 0.7  # a part of A's name that is this closely associated with A is A again


class Paths(NamedTuple):
    links: Links
    strongest: list[str]  # ids of linking terms, best first


class PathFinder:
    def __init__(self, literature: Literature, a: Subject, articles: int) -> None:
        self._literature, self._articles = literature, articles
        self.a = a
        keys = literature.about(a)
        sample = keys[:A_SAMPLE]
        rows = [
            row for row in literature.graph.read("rank/first_steps", articles=sample.tolist()) if row[0] not in a.ids
        ]
        literature.fetch_facts(row[0] for row in rows)
        self._terms: list[str] = [row[0] for row in rows]
        self._term_articles = np.array([literature.facts[term].articles for term in self._terms], np.float64)
        both = np.minimum(np.array([row[1] for row in rows]) * len(keys) / len(sample), self._term_articles)
        self._with_a = association(both, len(keys), self._term_articles, articles)
        self._both = both
        repeats_a = {
            term
            for term, strength in zip(self._terms, self._with_a, strict=True)
            if strength > SAME_THING and _words(literature.facts[term].name) <= _words(a.name)
        }
        self._steps = {term: number for number, term in enumerate(self._terms) if term not in repeats_a}
        self._a_norm = float(np.square(self._with_a[list(self._steps.values())]).sum())

    def to(self, targets: Sequence[Subject]) -> list[Paths]:
        literature = self._literature
        ids = list({concept for target in targets for concept in target.ids})
        found: dict[str, list[list[int]]] = dict(
            literature.graph.read("rank/paths", targets=ids, first_steps=self._steps, until=literature.until)
        )
        return [
            self._paths(target, [step for concept in target.ids for step in found.get(concept, [])])
            for target in targets
        ]

    def _paths(self, target: Subject, steps: list[list[int]]) -> Paths:
        own = {self._steps.get(concept) for concept in target.ids}
        found = np.array([step for step in steps if step[0] not in own], np.int64).reshape(-1, 2)
        terms, position = np.unique(found[:, 0], return_inverse=True)
        both = np.bincount(position, found[:, 1], len(terms))
        term_articles = self._term_articles[terms]
        with_c = association(both, len(self._literature.about(target)), term_articles, self._articles)
        with_a = self._with_a[terms]
        # Paths no stronger than chance tie at 0. Among them, a hub still goes last.
        order = np.lexsort((-self._both[terms] * both / term_articles**2, -with_a * with_c))
        strongest = [self._terms[term] for term in terms[order[:STRONGEST_PATHS]]]
        return Paths(Links(with_a, with_c, self._a_norm), strongest)


def _words(name: str) -> set[str]:
    return set(map(singular, words(name)))
