"""Terms and targets as a caller gives them."""

import os
from collections.abc import Sequence
from pathlib import Path

from kg.errors import KgError
from loaders.term_lists import MAX_TERM_CHARACTERS, Entry, read_targets

MAX_POOLED_TERMS = 100

Term = str | Sequence[str]  # several are pooled as one


def typed_term(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_TERM_CHARACTERS:
        raise KgError(f"A term must have 1 to {MAX_TERM_CHARACTERS:,} characters.")
    return " ".join(text.split())


def typed_terms(term: Term) -> list[str]:
    texts = list(dict.fromkeys(map(typed_term, [term] if isinstance(term, str) else term)))
    if not 0 < len(texts) <= MAX_POOLED_TERMS:
        raise KgError(f"Give 1 to {MAX_POOLED_TERMS} terms to pool.")
    return texts


def target_entries(targets: str | os.PathLike[str] | Sequence[str], *, with_gaps: bool = False) -> list[Entry]:
    """From a file or a list."""
    if isinstance(targets, str | os.PathLike):
        return read_targets(Path(targets), with_gaps=with_gaps)
    if not (entries := [Entry(number, typed_term(text)) for number, text in enumerate(targets, 1)]):
        raise KgError("Give at least one target.")
    return entries
