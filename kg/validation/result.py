"""A finished validation, as tables."""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

from kg.scoring.measures import MEASURES, POLY_TERMS
from kg.scoring.ranker import Ranker
from kg.validation.curves import Scores, area
from kg.validation.plan import Plan
from kg.validation.poly_fit import Polynomial
from kg.validation.single_queries import TOPS, Query, overlap

FITTED = "poly_multiple_fitted"
OTHER_SYSTEM = "other_system"
HEADLINE = ("score", OTHER_SYSTEM, FITTED, "poly_multiple", "degree_product", "linking_terms")
# The name that a comparison's columns carry, and its two sets.
COMPARISONS = {
    "random": ("published", "random"),
    "matched": ("published", "matched"),
    "cited_random": ("highly_cited", "random"),
    "cited_matched": ("highly_cited", "highly_cited_matched"),
}

Row = dict[str, Any]


@dataclass
class Validation:
    cut: int
    seed: int
    plan: Plan
    ranker: Ranker
    values: dict[str, dict[str, Scores]]  # by measure, then by set
    queries: list[Query]
    polynomial: Polynomial | None = None
    training_auc: float | None = None  # of the polynomial, on the pairs that it was fitted to
    remarks: list[str] = field(default_factory=list)

    @property
    def comparisons(self) -> dict[str, tuple[str, str]]:
        return {name: sets for name, sets in COMPARISONS.items() if sets[0] in self.plan.sets}

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0])

    @cached_property
    def rows(self) -> list[Row]:
        """One for each measure, and one for chance."""
        names = dict.fromkeys([*(name for name in HEADLINE if name in self.values), *self.values])
        rows = [{"measure": name} | self._areas(name) | self._precisions(name) for name in names]
        chance = {"measure": "chance"} | {f"auc_{name}": 0.5 for name in self.comparisons}
        if self.queries:
            chance |= {f"precision_{top}": fmean(query.chance for query in self.queries) for top in TOPS}
        return [_rounded(row) for row in (*rows, dict.fromkeys(rows[0]) | chance)]

    def oriented(self, measure: str, comparison: str) -> list[Scores]:
        """The positives' and the negatives' values, with high as best."""
        sign = -MEASURES[measure].direction.value if measure in MEASURES else 1
        return [sign * self.values[measure][name] for name in COMPARISONS[comparison]]

    def _areas(self, measure: str) -> Row:
        row: Row = {}
        for name in self.comparisons:
            row |= zip((f"auc_{name}", f"{name}_low", f"{name}_high"), area(*self.oriented(measure, name)), strict=True)
        return row

    def _precisions(self, measure: str) -> Row:
        queries = [query for query in self.queries if measure in query.scores]
        row = {f"precision_{n}": fmean(q.precision(measure, n) for q in queries) if queries else None for n in TOPS}
        return row | {"overlap": overlap(queries, measure)}

    @property
    def pair_rows(self) -> list[Row]:
        facts = self.plan.drawer.before.facts
        return [
            {"set": name, "a": a.id, "a_name": a.name, "c": c.id, "c_name": c.name}
            | {"a_articles": facts[a.id].articles, "c_articles": facts[c.id].articles}
            for name, pairs in self.plan.sets.items()
            for a, c in pairs
        ]

    @property
    def measure_rows(self) -> list[Row]:
        columns = {name: [x for part in sets.values() for x in part] for name, sets in self.values.items()}
        columns.pop(OTHER_SYSTEM, None)
        return [
            row | {name: float(f"{values[number]:.6g}") for name, values in columns.items()}
            for number, row in enumerate(self.pair_rows)
        ]

    @property
    def query_rows(self) -> list[Row]:
        return [
            _rounded(
                {"a": query.a.id, "a_name": query.a.name, "a_articles": query.articles}
                | {"candidates": len(query.candidates), "published": int(query.came_true.sum()), "chance": query.chance}
                | {f"precision_{top}": query.precision("score", top) for top in TOPS}
                | {"found": [query.candidates[n].name for n in query.best("score", TOPS[0]) if query.came_true[n]]}
            )
            for query in self.queries
        ]

    @property
    def polynomial_rows(self) -> list[Row]:
        terms = zip(POLY_TERMS, *(part.tolist() for part in self.polynomial), strict=True) if self.polynomial else ()
        return [_rounded(dict(zip(("measure", "coefficient", "exponent", "scale"), t, strict=True))) for t in terms]

    @property
    def summary(self) -> list[str]:
        plan = self.plan
        sizes = ", ".join(f"{len(pairs):,} {name.replace('_', ' ')}" for name, pairs in plan.sets.items())
        undated = f" and {plan.undated:,} undated" if plan.undated else ""
        return [
            f"Scores used the {plan.earlier:,} articles up to {self.cut}. Hidden: {plan.later:,} later{undated}.",
            f"Pairs, from the {plan.drawer.source}: {sizes}.",
            f"The score uses {self.ranker.origin}.",
            *plan.remarks,
            *self.remarks,
        ]


def _rounded(row: Row) -> Row:
    return {name: round(value, 4) if isinstance(value, float) else value for name, value in row.items()}
