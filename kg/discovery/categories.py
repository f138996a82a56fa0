"""Choosing concepts by kind, by being a drug, or by UMLS semantic type or group."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kg.errors import KgError
from kg.machine import chunks
from kg.store.graph import Graph
from loaders.records import Kind
from loaders.semantic_types import SEMANTIC_GROUPS, SEMANTIC_TYPES

IDS_A_QUERY = 20_000
DRUG = "drug"
KIND_NAMES = (*(kind.lower() for kind in Kind), DRUG)

_TYPES = {name.lower(): {each.type} for each in SEMANTIC_TYPES for name in (each.type, each.abbreviation)}
_TYPES |= {group.lower(): types for group, types in SEMANTIC_GROUPS.items()}


class Concept(NamedTuple):
    id: str
    name: str
    kind: str
    articles: int
    gene: str | None  # the gene that stands for it
    generic: bool
    types: list[str]
    actions: list[str]  # pharmacological


def read_concepts(graph: Graph, ids: Iterable[str], until: int | None) -> dict[str, Concept]:
    rows = (row for some in chunks(ids, IDS_A_QUERY) for row in graph.packed("paths/concepts", ids=some, until=until))
    return {concept.id: concept for concept in map(Concept._make, rows)}


@dataclass(frozen=True)
class Categories:
    """A concept passes if it is in any of them."""

    kinds: frozenset[str]
    types: frozenset[str]

    def has(self, concept: Concept) -> bool:
        is_drug = DRUG in self.kinds and bool(concept.actions)
        return is_drug or concept.kind.lower() in self.kinds or not self.types.isdisjoint(concept.types)


def category_names(names: Sequence[str]) -> list[str]:
    """From one list with commas, or several."""
    texts = [names] if isinstance(names, str) else names
    return [name.strip().lower() for text in texts for name in text.split(",") if name.strip()]


def categories(names: Sequence[str], option: str, graph: Graph) -> Categories | None:
    """What an option names. A category that the graph cannot tell is refused."""
    typed = category_names(names)
    kinds: set[str] = set()
    types: set[str] = set()
    for name in typed:
        # GENE is a UMLS group too.
        if name in KIND_NAMES:
            kinds.add(name)
        elif found := _TYPES.get(name.removeprefix("umls:")):
            types |= found
        else:
            raise KgError(
                f"{option} {name} is not a kind. Choose from: {', '.join(KIND_NAMES)}. With UMLS loaded, a semantic "
                f"type (T047 or dsyn) or group ({', '.join(SEMANTIC_GROUPS)}) will do too."
            )
    if types and not graph.read("paths/any_with", property="semantic_types")[0]["found"]:
        raise KgError(f"{option} names a UMLS type, and none is loaded. Load MRCONSO and MRSTY, or give a kind.")
    if DRUG in kinds and not graph.read("paths/any_with", property="actions")[0]["found"]:
        raise KgError(
            f"{option} drug needs MeSH's pharmacological actions, and the loaded files have none. "
            f"Load NLM's own MeSH files (kg fetch mesh), or give {option} chemical."
        )
    return Categories(frozenset(kinds), frozenset(types)) if typed else None
