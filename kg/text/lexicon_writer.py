"""Writing the lexicon's files as names arrive, so that ten million of them need little memory."""

import json
from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from kg.text.lexicon import FIELD_END, ROW_END, Trust
from kg.text.normalise import key_hash
from kg.text.scanner import add_keys, empty_filter
from loaders.records import Block, Role

_BATCH_ROWS = 65_536
_KEYS = pa.schema({"key": pa.string(), "place": pa.int64(), "is_descriptor": pa.bool_(), "in_text": pa.bool_()})
_IDENTIFIER, _IF_DEFINED = Role.IDENTIFIER.value, Trust.IF_DEFINED.value


class LexiconWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows, self._size = (folder / "rows.bin").open("wb", buffering=1 << 20), 0
        self._keys = pa.ipc.new_file(str(folder / "names.arrow"), _KEYS)
        self._waiting: list[tuple[str, int, bool, bool]] = []
        self._hashes, self._places, self._in_text = array("I"), array("q"), 0
        self._write("")  # an empty file cannot be mapped

    def add_concept(self, concept_id: str, name: str, full_name: str, kind: str, gene: str | None) -> int:
        """Returns its place, for `add_name`."""
        return self._write(FIELD_END.join((concept_id, _field(name), _field(full_name), kind, gene or "")))

    def add_name(
        self, key: str, spelling: str, role: str, trust: int, is_word: bool, concept: int, is_descriptor: bool
    ) -> None:
        spelling = spelling if spelling.isprintable() else _field(spelling)
        place = self._write(FIELD_END.join((key, spelling, role, "01234"[trust], "w" * is_word, str(concept))))
        self._hashes.append(key_hash(key))
        self._places.append(place)
        if role != _IDENTIFIER:
            self._waiting.append((key, place, is_descriptor, trust > _IF_DEFINED))
            if len(self._waiting) == _BATCH_ROWS:
                self._flush()

    def close(self, blocks: Sequence[Block]) -> None:
        self._flush()
        self._keys.close()
        self._rows.close()
        self._save_buckets()
        names = empty_filter(self._in_text)
        with pa.OSFile(str(self._folder / "names.arrow")) as file:
            batches = pa.ipc.open_file(file)
            for batch in map(batches.get_batch, range(batches.num_record_batches)):
                add_keys(names, batch["key"].filter(batch["in_text"]).to_pylist())
        np.save(self._folder / "filter.npy", names)
        (self._folder / "blocks.json").write_text(json.dumps(list(blocks)), encoding="ascii")

    def _write(self, row: str) -> int:
        place = self._size
        self._size += self._rows.write(row.encode() + ROW_END)
        return place

    def _flush(self) -> None:
        columns = [[row[index] for row in self._waiting] for index in range(len(_KEYS))]
        self._keys.write_batch(pa.record_batch(columns, schema=_KEYS))
        self._in_text += sum(columns[-1])  # type: ignore[arg-type]
        self._waiting = []

    def _save_buckets(self) -> None:
        """A hash table: the places of the names, by bucket, and where each bucket begins among them."""
        count = len(self._hashes) // 2 + 1
        buckets = np.frombuffer(self._hashes, np.uint32) % np.uint32(count)
        np.save(self._folder / "buckets.npy", np.append(0, np.bincount(buckets, minlength=count).cumsum()))
        np.save(self._folder / "places.npy", np.frombuffer(self._places, np.int64)[buckets.argsort(kind="stable")])
        self._hashes, self._places = array("I"), array("q")


def _field(text: str) -> str:
    return text.replace(FIELD_END, " ").replace("\0", " ")
