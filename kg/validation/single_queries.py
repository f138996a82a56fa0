"""What the user of one query meets: how many of A's best new candidates were published later."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

import numpy as np
from numpy.typing import NDArray

from kg.discovery.pair_sets import Drawer, apart
from kg.discovery.profiler import Profiler
from kg.discovery.subjects import Subject
from kg.scoring.ranker import Ranker
from kg.validation.curves import Scores, precision

QUERIES = 12
QUERY_ARTICLES = 10  # the least that an A has by the cut
TOPS = (10, 100)


@dataclass
class Query:
    a: Subject
    articles: int
    candidates: list[Subject]
    came_true: NDArray[np.bool_]
    scores: dict[str, Scores]

    @property
    def chance(self) -> float:
        return float(self.came_true.mean())

    def precision(self, measure: str, top: int) -> float:
        return precision(self.scores[measure], self.came_true, top)

    def best(self, measure: str, top: int) -> list[int]:
        return [int(row) for row in np.argsort(-self.scores[measure], kind="stable")[:top]]


def usual_starts(drawer: Drawer, seed: int) -> list[Subject]:
    """Diseases if there are some, drawn with no look at what became of them."""
    facts = drawer.before.facts
    studied = [each for each in drawer.pool if facts[each.id].articles >= QUERY_ARTICLES] or drawer.pool
    starts = [each for each in studied if each.kind == "Disease"] or studied
    return Random(seed).sample(starts, min(QUERIES, len(starts)))


def run_queries(starts: Sequence[Subject], drawer: Drawer, profiler: Profiler, ranker: Ranker) -> list[Query]:
    before = drawer.before
    # By candidate, so that each is profiled once for all the queries.
    pairs = apart([(a, c) for c in drawer.pool for a in starts], before)
    if not pairs:
        return []
    signals = profiler.signals(pairs)
    scores = {"score": ranker.scores(signals)} | signals
    queries = []
    for a in starts:
        if rows := [row for row, pair in enumerate(pairs) if pair[0] is a]:
            later = before.graph.read(
                "validate/later_partners", ids=a.ids, cut=before.until, source=drawer.source.value
            )
            partners, candidates = {row["id"] for row in later}, [pairs[row][1] for row in rows]
            came_true = np.array([c.id in partners for c in candidates])
            own = {name: values[rows] for name, values in scores.items()}
            queries.append(Query(a, len(before.about(a)), candidates, came_true, own))
    return queries


def overlap(queries: Sequence[Query], measure: str) -> float | None:
    """The share of its top 100 that a query has in common with another."""
    tops = [{query.candidates[row] for row in query.best(measure, TOPS[-1])} for query in queries]
    shares = [len(first & second) / min(len(first), len(second)) for first, second in combinations(tops, 2)]
    return float(np.mean(shares)) if shares else None
