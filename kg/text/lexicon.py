"""Every name in the vocabularies, in files that are mapped into memory and shared between processes."""

import json
import zlib
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kg.text.normalise import term_key
from loaders.records import Block, Role

NEAR = 72


class Trust(IntEnum):
    """What an article must offer before a spelling in it counts as a mention."""

    NEVER = 0  # found when typed, but not in text
    IF_DEFINED = 1
    WITH_EVIDENCE = 2
    ALWAYS = 3


class Sense(NamedTuple):
    """One concept that a spelling can name."""

    spelling: str
    role: str
    trust: int
    is_english_word: bool
    id: str
    name: str
    full_name: str  # differs from the name where that is a symbol
    kind: str
    is_descriptor: bool
    gene: str | None  # the gene that stands for this concept

    @property
    def stands_for(self) -> str:
        return self.gene or self.id

    @property
    def is_correction(self) -> bool:
        return self.role == Role.CORRECTION or (self.id.startswith("USER:") and self.role != Role.IDENTIFIER)


def key_hash(folded: str) -> int:
    return zlib.crc32(folded.encode())


def likeness(key: str, keys: list[str]) -> NDArray[np.float32]:
    """From 0 to 100, how like the key each of the others is, as a whole or in how it begins."""
    from rapidfuzz import fuzz, process

    whole, start = (
        process.cdist([key], choices, scorer=fuzz.ratio)[0] for choices in (keys, [k[: len(key) + 1] for k in keys])
    )
    scores: NDArray[np.float32] = np.maximum(whole, 0.85 * start + 0.15 * whole)
    return scores


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names = _mapped(folder / "names.arrow")
        self._concepts = _mapped(folder / "concepts.arrow")
        self._hashes = _mapped_array(folder / "hashes.npy")  # sorted
        self._rows = _mapped_array(folder / "rows.npy")  # of the name that has each hash
        self._keys = self._names.column("key")
        self._name_columns = [self._names.column(name) for name in Sense._fields[:4]]
        self._owners = self._names.column("concept")
        self._concept_columns = [self._concepts.column(name) for name in Sense._fields[4:]]

    @cached_property
    def text_hashes(self) -> NDArray[np.uint32]:
        """The sorted hashes of all that may be a name in text, plurals included."""
        return _mapped_array(self.folder / "text_hashes.npy")

    @cached_property
    def blocks(self) -> list[Block]:
        return [Block(*block) for block in json.loads((self.folder / "blocks.json").read_bytes())]

    def identified(self, identifier: str) -> Sense | None:
        """The concept that has this id, or else one that has it as another identifier."""
        senses = [s for s in self.senses(identifier) if s.role == Role.IDENTIFIER and s.spelling == identifier]
        return min(senses, key=lambda sense: (sense.id != identifier, sense.id), default=None)

    def senses(self, text: str) -> list[Sense]:
        key = term_key(text)
        wanted = np.uint32(key_hash(key))
        place = int(self._hashes.searchsorted(wanted))
        found = []
        while place < len(self._hashes) and self._hashes[place] == wanted:
            row = int(self._rows[place])
            if self._keys[row].as_py() == key:
                found.append(self._sense(row))
            place += 1
        return sorted(found, key=lambda sense: sense.id)

    def near(self, text: str, limit: int) -> list[Sense]:
        """Senses that `likeness` puts near the text, closest first."""
        import pyarrow.compute as pc

        key = term_key(text)
        if not key:
            return []
        # A slip seldom hits both ends of a name, and this spares comparing every one.
        same_end = pc.or_(pc.starts_with(self._keys, key[:2]), pc.ends_with(self._keys, key[-4:]))
        rows = pc.indices_nonzero(same_end)
        scores = likeness(key, self._keys.filter(same_end).to_pylist())
        # Supplementary records outnumber the rest ten to one, and are seldom meant.
        is_descriptor = self._concepts.column("is_descriptor").take(self._owners.filter(same_end))
        best = np.argsort(-scores - 5 * is_descriptor.to_numpy(zero_copy_only=False), kind="stable")[:limit]
        return [self._sense(rows[index].as_py()) for index in best if scores[index] >= NEAR]

    def _sense(self, row: int) -> Sense:
        concept = self._owners[row].as_py()
        name_facts = [column[row].as_py() for column in self._name_columns]
        return Sense._make(name_facts + [column[concept].as_py() for column in self._concept_columns])


def best_of_each(senses: Iterable[Sense]) -> list[Sense]:
    """The first sense of each concept."""
    firsts: dict[str, Sense] = {}
    for sense in senses:
        firsts.setdefault(sense.stands_for, sense)
    return list(firsts.values())


def _mapped(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()


def _mapped_array(path: Path) -> NDArray[np.uint32]:
    mapped: NDArray[np.uint32] = np.load(path, mmap_mode="r").view(np.ndarray)
    return mapped
