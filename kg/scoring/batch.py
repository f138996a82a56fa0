"""Scoring a batch of pairs: a plain function of arrays and the corpus model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kg.models.corpus_model import CorpusModel
from kg.models.embedding import Floats, lengths
from kg.models.topics import fit_region
from kg.scoring.events import Event, compare_events
from kg.scoring.measures import MEASURES
from kg.scoring.network import build_network
from kg.scoring.pair import Pair, cosines

Keys = NDArray[np.int64]


class Articles(NamedTuple):
    """Encoded articles. Row i of each part belongs to `keys[i]`, and the keys are sorted."""

    keys: Keys
    tokens: sparse.csr_array
    mixtures: Floats
    descriptors: sparse.csr_array

    def rows(self, keys: Keys) -> Keys:
        return self.keys.searchsorted(keys)


class Step(NamedTuple):
    """One step of a path."""

    articles: int
    sample: Keys


class PairPlan(NamedTuple):
    """All that the graph has to say of a pair."""

    ends: Floats
    signals: dict[str, float]
    score: float
    paths: list[tuple[Step, Step]]
    region: Keys

    def articles(self) -> list[Keys]:
        return [self.region, *(step.sample for path in self.paths for step in path)]


def score_pairs(model: CorpusModel, articles: Articles, plans: Sequence[PairPlan]) -> list[dict[str, float]]:
    return [measures_of(pair) for pair in build_pairs(model, articles, plans)]


def measures_of(pair: Pair) -> dict[str, float]:
    return {name: float(measure.compute(pair)) for name, measure in MEASURES.items()}


def build_pairs(model: CorpusModel, articles: Articles, plans: Sequence[PairPlan]) -> Iterator[Pair]:
    events: dict[bytes, Event] = {}  # pairs with one A share their first steps

    def event(step: Step) -> Event:
        key = step.sample.tobytes()
        if key not in events:
            terms = articles.descriptors[articles.rows(step.sample)].indices.astype(np.int64)
            events[key] = Event(0, *np.unique(terms, return_counts=True))
        return events[key]._replace(articles=step.articles)

    for plan in plans:
        rows = articles.rows(plan.region)
        topics = fit_region(articles.tokens[rows], articles.mixtures[rows], model.topics)
        vectors = model.vectors[topics.tokens]
        centroids = topics.probabilities.T @ vectors
        token_cosines = vectors @ (plan.ends / lengths(plan.ends)).T / model.lengths[topics.tokens]
        nodes = np.vstack([plan.ends, centroids])
        yield Pair(
            signals=plan.signals,
            score=plan.score,
            ends=plan.ends,
            topics=topics,
            centroids=centroids,
            topic_similarity=token_cosines.T @ topics.probabilities,
            network=build_network(cosines(nodes, nodes)),
            paths=[
                compare_events(event(first), event(second), model.hierarchy, model.descriptor_rarity)
                for first, second in plan.paths
            ],
            scales=model.scales,
        )
