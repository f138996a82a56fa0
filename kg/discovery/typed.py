"""Terms and targets as a caller gives them."""

import os
from collections.abc import Sequence
from pathlib import Path

from kg.errors import KgError
from loaders.term_lists import MAX_TERM_CHARACTERS, Entry, read_targets


def typed_term(text: str) -> str:
    if not 0 < len(text.strip()) <= MAX_TERM_CHARACTERS:
        raise KgError(f"A term must have 1 to {MAX_TERM_CHARACTERS:,} characters.")
    return " ".join(text.split())


def target_entries(targets: str | os.PathLike[str] | Sequence[str], *, with_gaps: bool = False) -> list[Entry]:
    """From a file or a list."""
    if isinstance(targets, str | os.PathLike):
        return read_targets(Path(targets), with_gaps=with_gaps)
    if not (entries := [Entry(number, typed_term(text)) for number, text in enumerate(targets, 1)]):
        raise KgError("Give at least one target.")
    return entries
