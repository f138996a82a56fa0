"""The A-B-C paths from one A to many targets."""

from collections.abc import Sequence

import numpy as np

from kg.discovery.literature import Literature
from kg.discovery.subjects import Subject
from kg.scoring.association import association
from kg.text.normalise import singular_words

STRONGEST_PATHS = 10
A_SAMPLE = 5_000  # articles from which a hub's first steps are counted
# Predications cover other articles than the loaded ones, so their counts do not compare. A step that only they
# give counts as this many shared articles.
CLAIMED_STEP = 1.0
SAME_THING = 0.7  # a part of A's name that is this closely associated with A is A again


class PathFinder:
    def __init__(self, literature: Literature, a: Subject, articles: int) -> None:
        self._literature, self._articles = literature, articles
        self.a = a
        first_steps = steps_from(a, literature)
        claimed = literature.claimed_steps([a], None).get(a.id, [])
        literature.fetch_facts(claimed)
        first_steps = {term: CLAIMED_STEP for term in claimed if literature.facts[term].articles} | first_steps
        self._terms = list(first_steps)
        self._term_articles = np.array([literature.facts[term].articles for term in self._terms], np.float64)
        self._both = np.minimum(list(first_steps.values()), self._term_articles)
        self._with_a = association(self._both, len(literature.about(a)), self._term_articles, articles)
        repeats_a = {
            term
            for term, strength in zip(self._terms, self._with_a, strict=True)
            if strength > SAME_THING and set(singular_words(literature.facts[term].name)) <= set(singular_words(a.name))
        }
        self._steps = {term: number for number, term in enumerate(self._terms) if term not in repeats_a}

    def to(self, targets: Sequence[Subject]) -> list[list[str]]:
        """For each target, the ids of the linking terms of its strongest paths, best first."""
        literature = self._literature
        ids = [target.id for target in targets if not (target.is_own_term or target.variants)]
        rows = literature.graph.read("rank/paths", targets=ids, first_steps=self._steps, until=literature.until)
        found = {row["id"]: row["paths"] for row in rows}
        for target in targets:
            if target.is_own_term or target.variants:
                # Its links lack the articles of its other wordings, so it is walked from its articles as A is.
                steps = steps_from(target, literature).items()
                found[target.id] = [(self._steps[term], both) for term, both in steps if term in self._steps]
        for concept, terms in literature.claimed_steps(targets, self._steps).items():
            claimed = dict.fromkeys(map(self._steps.__getitem__, terms), CLAIMED_STEP)
            found[concept] = list((claimed | dict(found.get(concept, []))).items())
        return [self._paths(target, found.get(target.id, [])) for target in targets]

    def _paths(self, target: Subject, steps: list[tuple[int, float]]) -> list[str]:
        found = np.array(sorted(steps)).reshape(-1, 2)
        terms, both = found[:, 0].astype(np.int64), found[:, 1]
        term_articles = self._term_articles[terms]
        with_c = association(both, len(self._literature.about(target)), term_articles, self._articles)
        with_a = self._with_a[terms]
        # Paths no stronger than chance tie at 0. Among them, a hub still goes last.
        order = np.lexsort((-self._both[terms] * both / term_articles**2, -with_a * with_c))
        return [self._terms[term] for term in terms[order[:STRONGEST_PATHS]]]


def steps_from(subject: Subject, literature: Literature) -> dict[str, float]:
    """The linking terms in a subject's articles, each with the number of articles that have both."""
    keys = literature.about(subject)
    sample = keys[:A_SAMPLE]
    steps = dict(map(tuple, literature.graph.packed("rank/first_steps", articles=sample.tolist())))
    literature.fetch_facts(steps)
    terms = sorted(term for term in steps.keys() - subject.ids if literature.facts[term].links)
    return {term: steps[term] * len(keys) / len(sample) for term in terms}
