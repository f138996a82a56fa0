"""Writing the lexicon's files as names arrive, so that ten million of them need little memory."""

import json
from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from kg.text.lexicon import Trust, key_hash
from kg.text.normalise import folded_forms
from loaders.records import Block

_BATCH_ROWS = 65_536
_NAMES = pa.schema(
    {
        "key": pa.string(),
        "spelling": pa.string(),
        "role": pa.string(),
        "trust": pa.int8(),
        "is_english_word": pa.bool_(),
        "concept": pa.int32(),
    }
)
_CONCEPTS = pa.schema(
    {
        "id": pa.string(),
        "name": pa.string(),
        "full_name": pa.string(),
        "kind": pa.string(),
        "is_descriptor": pa.bool_(),
        "gene": pa.string(),
    }
)


class LexiconWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.concepts = _Table(folder / "concepts.arrow", _CONCEPTS)
        self._names = _Table(folder / "names.arrow", _NAMES)
        self._hashes, self._text_hashes = array("I"), array("I")

    def add_name(self, key: str, spelling: str, role: str, trust: int, is_english_word: bool, concept: int) -> None:
        self._names.add((key, spelling, role, trust, is_english_word, concept))
        self._hashes.append(key_hash(key))
        if trust > Trust.IF_DEFINED:
            self._text_hashes.extend(map(key_hash, folded_forms(key)))

    def close(self, blocks: Sequence[Block]) -> None:
        self.concepts.close()
        self._names.close()
        hashes = np.frombuffer(self._hashes, np.uint32)
        order = np.argsort(hashes, kind="stable").astype(np.uint32)
        np.save(self._folder / "rows.npy", order)
        np.save(self._folder / "hashes.npy", hashes[order])
        in_text = np.frombuffer(self._text_hashes, np.uint32)
        in_text.sort()
        np.save(self._folder / "text_hashes.npy", in_text)
        (self._folder / "blocks.json").write_text(json.dumps(list(blocks)), encoding="ascii")


class _Table:
    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self._schema, self._file = schema, pa.ipc.new_file(str(path), schema)
        self._rows: list[tuple[object, ...]] = []
        self._written = 0

    def add(self, row: tuple[object, ...]) -> int:
        """Returns the row's number."""
        if len(self._rows) == _BATCH_ROWS:
            self._flush()
        self._rows.append(row)
        return self._written + len(self._rows) - 1

    def close(self) -> None:
        self._flush()
        self._file.close()

    def _flush(self) -> None:
        columns = [[row[index] for row in self._rows] for index in range(len(self._schema))]
        self._file.write_batch(pa.record_batch(columns, schema=self._schema))
        self._written += len(self._rows)
        self._rows = []
