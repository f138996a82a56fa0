"""What a search for A-B-C paths can be asked."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from kg.errors import KgError

PATH_MEASURES = {
    "score": "How much literature B shares with both ends, for the size of all three.",
    "r_avg": "The mean similarity of all MeSH terms of the two steps.",
    "r_max": "The mean similarity of each MeSH term to its best match in the other step, both ways.",
    "r_tfidf": "The cosine of the two steps' TF-IDF vectors of MeSH terms.",
    "r_freq": "The geometric mean of the two steps' support.",
}

TermList = str | os.PathLike[str] | Sequence[str]  # a file, or the terms


@dataclass(frozen=True)
class PathOptions:
    b_kinds: Sequence[str] = ()  # kinds, "drug", or UMLS semantic types and groups
    c_kinds: Sequence[str] = ()
    b_list: TermList | None = None
    c_list: TermList | None = None
    min_support: int = 1  # articles behind each step
    max_shared: int = 0  # articles that may join A and C already, in open discovery
    titles_only: bool = False
    predications_only: bool = False
    per_c: bool = False  # one row a C
    general: bool = False  # keep hubs and empty words
    compounds: bool = False  # list the compounds that act on each gene

    def check(self, *, closed: bool) -> None:
        if self.titles_only and self.predications_only:
            raise KgError("Give --titles-only or --predications-only, not both.")
        if self.min_support < 1 or self.max_shared < 0:
            raise KgError("--min-support must be 1 or more, and --max-shared 0 or more.")
        if closed and (self.c_kinds or self.c_list is not None or self.per_c or self.max_shared):
            raise KgError("--c-kind, --c-list, --per-c and --max-shared choose among many Cs. Leave them out, or --c.")


def path_measure(name: str) -> str:
    if name.lower() not in PATH_MEASURES:
        raise KgError(f"--by {name} is not a measure of a path. Choose from: {', '.join(PATH_MEASURES)}.")
    return name.lower()


def require_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count < 1:
            raise KgError(f"--{name} must be 1 or more.")
