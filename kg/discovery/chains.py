"""Finding and scoring A-B-C paths: between two ends (closed discovery), or from one (open discovery)."""

import math
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from kg.discovery.categories import Concept
from kg.discovery.inquiry import Inquiry
from kg.discovery.literature import shared
from kg.discovery.path_options import PathOptions
from kg.discovery.sieve import NoPathsError, Sieve
from kg.discovery.steps import Step, Steps
from kg.discovery.subjects import Subject
from kg.progress import counted

# Open discovery follows the strongest linking terms until it has this many of them, with this many articles in all.
FOLLOWED_TERMS, FOLLOWED_ARTICLES = 200, 120_000
DOUBTED_ARTICLES = 5  # a C with this many articles keeps half its score


class Chain(NamedTuple):
    score: float
    b: Concept
    c: Concept
    first: Step
    second: Step
    direct: Step  # from A to C

    @property
    def order(self) -> tuple[float, str, str]:
        return -self.score, self.c.id, self.b.id


@dataclass
class Found:
    groups: list[list[Chain]]  # one for each row: a single path, or all the paths to one C, best first
    total: int  # groups, with those that were not kept
    general: list[Concept] = field(default_factory=list)  # linking terms that were left out as such
    unfollowed: int = 0  # linking terms that were too weak to follow


def strength(both: int, first: int, second: int) -> float:
    """The cosine of two sets of articles, damped where few have both: 0 to 1."""
    return both / math.sqrt(max(first, both) * max(second, both)) * both / (both + 1)


def path_score(with_a: float, both: int, b_size: int, c_size: int) -> float:
    """`with_a` is the strength of the first step, times the specificity of B."""
    return with_a * strength(both, b_size, c_size) * c_size / (c_size + DOUBTED_ARTICLES)


class Chains:
    def __init__(self, inquiry: Inquiry, options: PathOptions) -> None:
        self._inquiry, self._options = inquiry, options
        self._steps = Steps(inquiry.literature, options)
        self._b, self._c = Sieve(inquiry, options, "b"), Sieve(inquiry, options, "c")
        self._evidence = "title" if options.titles_only else "predication" if options.predications_only else "article"
        if options.predications_only and not inquiry.literature.has_predications:
            raise NoPathsError("--predications-only finds nothing: no predications are loaded (SemMedDB or PubTator).")

    def direct(self, a: Subject, c: Subject) -> Step:
        literature = self._inquiry.literature
        claims = literature.claiming_articles([(a.id, c.id)]).get((a.id, c.id), 0)
        return Step(len(shared(literature.about(a), literature.about(c))), claims)

    def between(self, a: Subject, c: Subject, direct: Step) -> Found:
        steps, specificity = self._steps, self._inquiry.thesaurus.specificity
        from_a, from_c = self._around(a), self._around(c)
        if not (common := from_a.keys() & from_c.keys()):
            raise NoPathsError(
                f"{a.name} shares {self._evidence}s with {counted(len(from_a), 'term')} and {c.name} with "
                f"{len(from_c):,}, and no term is among both. Load more of their literature, or try --narrower."
            )
        terms = self._b.sift(common, lambda term: min(from_a[term].support, from_c[term].support))
        terms = self._b.without_hubs(terms, [(a, from_a), (c, from_c)])
        sizes, a_size, c_size = steps.sizes(terms), steps.size(a), steps.size(c)
        end = Concept(c.id, c.name, c.kind, len(self._inquiry.literature.about(c)), None, False, [], [])
        chains = []
        for b in terms:
            first, second = from_a[b.id], from_c[b.id]
            with_a = specificity(b) * strength(steps.weight(first), a_size, sizes[b.id])
            chains.append(
                Chain(path_score(with_a, steps.weight(second), sizes[b.id], c_size), b, end, first, second, direct)
            )
        return Found([[chain] for chain in sorted(chains, key=lambda chain: chain.order)], len(chains), self._b.general)

    def onward(self, a: Subject, rows: int) -> Found:
        """Links choose the strongest `rows`, whose second steps are then counted from all mentions."""
        steps, options, thesaurus = self._steps, self._options, self._inquiry.thesaurus
        from_a = self._around(a)
        passed = self._b.without_hubs(self._b.sift(from_a, lambda term: from_a[term].support), [(a, from_a)])
        sizes, a_size = steps.sizes(passed), steps.size(a)
        with_a = {
            b.id: thesaurus.specificity(b) * strength(steps.weight(from_a[b.id]), a_size, sizes[b.id]) for b in passed
        }
        passed.sort(key=lambda b: (-with_a[b.id], b.id))
        affordable = bisect(list(accumulate(b.articles for b in passed)), FOLLOWED_ARTICLES)
        is_listed = options.b_list is not None or options.c_list is not None
        terms = {b.id: b for b in passed[: None if is_listed else max(FOLLOWED_TERMS, affordable)]}

        direct = steps.joined(a, from_a)
        known = {term for term, step in direct.items() if step.support > options.max_shared}
        without = {*known, *a.ids, *thesaurus.relatives(a.ids)}
        if (listed := self._c.listed) is None:
            reached = steps.onward(list(terms), without)
        elif listed <= without:
            raise NoPathsError(
                f"Of {counted(len(listed), 'term')} in --c-list, none is new to {a.name}. "
                "--max-shared allows those that articles join to it, and --c shows the paths to one."
            )
        else:
            reached = steps.back(sorted(listed - without), terms)
        if not options.general:
            # That B is a kind of C, or C of B, is no finding.
            apart = (
                (c, {b: step for b, step in found.items() if not thesaurus.are_related(b, c)})
                for c, found in reached.items()
            )
            reached = {c: found for c, found in apart if found}
        if not reached:
            goal = "a term of --c-list" if listed else "a term that is not joined to it already"
            raise NoPathsError(
                f"Of the {counted(len(terms), 'linking term')} of {a.name}, none leads to {goal}. "
                "Load the literature of the linking terms too, or allow a few shared articles with --max-shared."
            )
        ends = self._c.sift(reached, lambda term: max(step.support for step in reached[term].values()))
        sizes |= steps.sizes(ends)

        def chain(b: str, c: Concept, second: Step) -> Chain:
            score = path_score(with_a[b], steps.weight(second), sizes[b], sizes[c.id])
            return Chain(score, terms[b], c, from_a[b], second, direct.get(c.id, Step()))

        seconds = ((b, c, step) for c in ends for b, step in reached[c.id].items())
        rough = self._grouped([chain(b, c, step) for b, c, step in seconds if step.support >= options.min_support])
        kept = [each for group in rough[:rows] for each in group]
        exact = steps.recounted({(each.b.id, each.c.id): each.second for each in kept})
        groups = self._grouped([chain(each.b.id, each.c, exact[each.b.id, each.c.id]) for each in kept])
        return Found(groups, len(rough), self._b.general, len(passed) - len(terms))

    def _around(self, end: Subject) -> dict[str, Step]:
        if not (found := self._steps.around(end)):
            raise NoPathsError(f"No {self._evidence} joins {end.name} to any other term.")
        return found

    def _grouped(self, chains: list[Chain]) -> list[list[Chain]]:
        chains.sort(key=lambda chain: chain.order)
        if not self._options.per_c:
            return [[chain] for chain in chains]
        groups: defaultdict[str, list[Chain]] = defaultdict(list)
        for chain in chains:
            groups[chain.c.id].append(chain)
        return sorted(groups.values(), key=lambda group: -sum(chain.score for chain in group))
