"""PubTator's annotations of the loaded articles, in files that the tagging workers map into memory."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from kg.store.source_tables import SourceTables
from kg.store.sql import connect
from kg.store.tables import tuples
from loaders.records import Annotation
from loaders.rows import Table


def write_annotations(tables: SourceTables, pmids: np.ndarray) -> Path:
    file = tables.folder / "annotations.arrow"
    with connect(tables.folder) as sql:
        tables.attach(sql, Table.ANNOTATIONS)
        sql.register("wanted", pa.table({"pmid": pmids}))
        rows = sql.sql("SELECT DISTINCT * FROM annotations SEMI JOIN wanted USING (pmid) ORDER BY ALL")
        reader = rows.to_arrow_reader(100_000)
        with pa.ipc.new_file(str(file), reader.schema) as writer, file.with_suffix(".pmids").open("wb") as index:
            index.write(np.int64(-1).tobytes())  # an empty file cannot be mapped
            for batch in reader:
                writer.write_batch(batch)
                index.write(batch["pmid"].to_numpy().tobytes())
    return file


class Annotations:
    def __init__(self, file: Path) -> None:
        self._rows = pa.ipc.open_file(pa.memory_map(str(file))).read_all().select(["ids", "spellings"])
        self._pmids = np.memmap(file.with_suffix(".pmids"), np.int64, "r")[1:]

    def of(self, pmid: int) -> list[Annotation]:
        start, end = self._pmids.searchsorted([pmid, pmid + 1])
        return [
            Annotation(concept, [spelling for spelling in spellings.split("|") if spelling])
            for ids, spellings in tuples(self._rows.slice(start, end - start).to_batches())
            for concept in ids.split("|")
        ]
