"""Filtering the terms of paths, and saying which filter left none."""

import math
from collections.abc import Callable, Collection, Iterable

from kg.discovery.categories import Concept, categories, category_names, read_concepts
from kg.discovery.inquiry import Inquiry
from kg.discovery.path_options import PathOptions, TermList
from kg.discovery.steps import Step
from kg.discovery.subjects import Subject
from kg.discovery.typed import target_entries
from kg.progress import counted
from kg.text.normalise import singular_words
from loaders.records import Kind, is_descriptor
from loaders.semantic_types import SEMANTIC_GROUPS

HUB_SHARE = 0.4  # of the articles that have neither end
EVERYWHERE = 0.9  # of all articles
HUB_ARTICLES = 50  # with fewer, a share says little


class NoPathsError(Exception):
    """Its text says which step or filter left nothing."""


class Sieve:
    """The filters of one position in a path: `b` or `c`."""

    def __init__(self, inquiry: Inquiry, options: PathOptions, position: str) -> None:
        self._inquiry, self._options, self._position = inquiry, options, position
        self._noun = "linking term" if position == "b" else "C term"
        self._kinds, listed = (
            (options.b_kinds, options.b_list) if position == "b" else (options.c_kinds, options.c_list)
        )
        self._categories = categories(self._kinds, f"--{position}-kind", inquiry.literature.graph)
        self.listed = None if listed is None else self._resolved(listed)
        self.general: list[Concept] = []  # left out as such

    def sift(self, ids: Iterable[str], support: Callable[[str], int]) -> list[Concept]:
        """The concepts that pass. The user's own list is never too general."""
        terms, position, least = list(ids), self._position, self._options.min_support
        if self.listed is not None:
            terms = self._keep(terms, self.listed.__contains__, f"is in --{position}-list")
        terms = self._keep(terms, lambda term: support(term) >= least, f"has the --min-support of {least} articles")
        literature = self._inquiry.literature
        found = read_concepts(literature.graph, terms, literature.until)
        terms = self._keep(terms, lambda term: not found[term].gene, "is more than a record of an end's own gene")
        if wanted := self._categories:
            named = ",".join(category_names(self._kinds))
            terms = self._keep(terms, lambda term: wanted.has(found[term]), f"fits --{position}-kind {named}")
        if self.listed is None and not self._options.general:
            self.general += [found[term] for term in terms if self._is_general(found[term])]
            general = {concept.id for concept in self.general}
            terms = self._keep(terms, lambda term: term not in general, "is specific (--general keeps the others)")
        return [found[term] for term in terms]

    def without_hubs(self, concepts: list[Concept], ends: Collection[tuple[Subject, dict[str, Step]]]) -> list[Concept]:
        """A hub is nearly everywhere, or is in much of the other literature and no commoner beside an end.

        A part of an end's name that most of its articles have goes too: it only says that end again.
        """
        if self.listed is not None or self._options.general:
            return concepts
        articles = self._inquiry.thesaurus.articles
        sizes = [len(self._inquiry.literature.about(end)) for end, _ in ends]
        others = articles - sum(sizes)

        def is_hub(concept: Concept) -> bool:
            if concept.articles < HUB_ARTICLES:
                return False
            beside = [steps[concept.id].articles for _, steps in ends]
            elsewhere = concept.articles - sum(beside)
            if elsewhere < max(HUB_ARTICLES, HUB_SHARE * others) or others <= 0:
                return concept.articles >= EVERYWHERE * articles
            expected = [size * elsewhere / others for size in sizes]
            return all(seen <= mean + 2 * math.sqrt(mean) for seen, mean in zip(beside, expected, strict=True))

        def is_echo(concept: Concept) -> bool:
            return any(
                2 * steps[concept.id].articles > size and f" {_plain(concept.name)} " in f" {_plain(end.name)} "
                for (end, steps), size in zip(ends, sizes, strict=True)
            )

        kept: list[Concept] = []
        for concept in concepts:
            (self.general if is_hub(concept) or is_echo(concept) else kept).append(concept)
        if not kept:
            raise NoPathsError(f"The only {self._noun}s are hubs, or parts of an end's name. --general keeps them.")
        return kept

    def _is_general(self, concept: Concept) -> bool:
        is_abstract = (
            not is_descriptor(concept.id) and bool(concept.types) and SEMANTIC_GROUPS["CONC"].issuperset(concept.types)
        )
        # Asking for a type or for the kind `other` shows that methods or findings are wanted.
        is_other = concept.kind == Kind.OTHER and not self._categories
        return concept.generic or is_abstract or is_other or self._inquiry.thesaurus.is_general(concept.id)

    def _keep(self, terms: list[str], passes: Callable[[str], bool], demand: str) -> list[str]:
        kept = list(filter(passes, terms))
        if not kept:
            raise NoPathsError(f"Of {counted(len(terms), self._noun)}, none {demand}.")
        return kept

    def _resolved(self, listed: TermList) -> set[str]:
        subjects = self._inquiry.asker.listed(target_entries(listed, with_gaps=True))
        return {concept for subject in subjects for concept in subject.ids}


def _plain(name: str) -> str:
    return " ".join(singular_words(name))
