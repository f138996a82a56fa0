"""The steps of A-B-C paths, and the articles and predications behind each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kg.discovery.categories import Concept
from kg.discovery.literature import Keys, Literature, shared
from kg.discovery.path_options import PathOptions
from kg.discovery.subjects import Subject

EVENT_SAMPLE = 100  # articles that give a step its MeSH terms


class Step(NamedTuple):
    articles: int = 0  # loaded ones that have both terms
    predications: int = 0  # articles, loaded or not, with a predication that joins them
    sample: Sequence[int] = ()  # the lowest keys of the former

    @property
    def support(self) -> int:
        return max(self.articles, self.predications)


class Steps:
    """Counts by the kind of evidence that the options allow."""

    def __init__(self, literature: Literature, options: PathOptions) -> None:
        self._literature, self._graph, self._until = literature, literature.graph, literature.until
        self._titles, self._claims_only = options.titles_only, options.predications_only

    def around(self, subject: Subject) -> dict[str, Step]:
        """A step to each concept that the chosen evidence joins to the subject."""
        keys = self._literature.about(subject)
        if self._titles:
            keys = np.unique(np.concatenate(list(self._keys(subject.ids).values())))
        found = self._around(subject, keys, titles=self._titles)
        return {term: step for term, step in found.items() if step.predications or not self._claims_only}

    def joined(self, subject: Subject, steps: dict[str, Step]) -> dict[str, Step]:
        """As `around`, which gave `steps`, by evidence of any kind."""
        if self._titles or self._claims_only:
            return self._around(subject, self._literature.about(subject), titles=False)
        return steps

    def onward(self, terms: list[str], without: Collection[str]) -> dict[str, dict[str, Step]]:
        """By concept, its steps from these linking terms. Their articles are read from links, so some may lack."""
        found: defaultdict[str, dict[str, Step]] = defaultdict(dict)
        if not self._claims_only:
            asked = {"without": dict.fromkeys(without, True), "titles": self._titles, "until": self._until}
            for concept, steps in self._graph.packed("paths/second_steps", ids=terms, **asked):
                found[concept] = {terms[position]: Step(articles) for position, articles in steps}
        if not self._titles:
            for position, concept, articles in self._literature.claimed([[term] for term in terms]):
                if concept not in without:
                    step = found[concept].get(terms[position], Step())
                    found[concept][terms[position]] = step._replace(predications=articles)
        return found

    def back(self, ends: list[str], terms: Collection[str]) -> dict[str, dict[str, Step]]:
        """As `onward`, for a list of ends, which is walked in place of the many linking terms."""
        found: defaultdict[str, dict[str, Step]] = defaultdict(dict)
        for term, steps in self.onward(ends, ()).items():
            for end, step in steps.items() if term in terms else ():
                found[end][term] = step
        return found

    def recounted(self, steps: dict[tuple[str, str], Step]) -> dict[tuple[str, str], Step]:
        """Steps from `onward`, with every article that has both concepts."""
        keys = self._keys({concept for pair in steps for concept in pair})
        both = ((pair, shared(keys[pair[0]], keys[pair[1]])) for pair in steps)
        return {pair: Step(len(found), steps[pair].predications, found[:EVENT_SAMPLE].tolist()) for pair, found in both}

    def weight(self, step: Step) -> int:
        """Predications cover other articles than the loaded ones, so a step that only they give counts as one."""
        return step.predications if self._claims_only else step.articles or 1

    def sizes(self, concepts: Iterable[Concept]) -> dict[str, int]:
        """How much evidence each concept has in all, in the unit of `weight`."""
        if self._claims_only:
            return self._claim_totals([concept.id for concept in concepts])
        return {concept.id: concept.articles for concept in concepts}

    def size(self, subject: Subject) -> int:
        if self._claims_only:
            return sum(self._claim_totals(subject.ids).values())
        return len(self._literature.about(subject))

    def _around(self, subject: Subject, keys: Keys, *, titles: bool) -> dict[str, Step]:
        rows = self._graph.packed("paths/neighbours", articles=keys.tolist(), titles=titles, sample=EVENT_SAMPLE)
        found = {term: Step(articles, 0, sample) for term, articles, sample in rows}
        if not titles:
            for _, term, articles in self._literature.claimed([subject.ids]):
                found[term] = found.get(term, Step())._replace(predications=articles)
        members = subject.members
        return {term: step for term, step in found.items() if term not in members}

    def _keys(self, ids: Collection[str]) -> dict[str, Keys]:
        if not self._titles:
            self._literature.fetch_mentions(ids)
            return {concept: self._literature.mentioning[concept] for concept in ids}
        found = dict(map(tuple, self._graph.read("paths/titles", ids=list(ids), until=self._until)))
        return {concept: np.sort(np.array(found.get(concept, []), np.int64)) for concept in ids}

    def _claim_totals(self, ids: list[str]) -> dict[str, int]:
        return dict(map(tuple, self._graph.read("paths/claim_totals", ids=ids, until=self._until)))
