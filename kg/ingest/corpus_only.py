"""Cutting UMLS down to the concepts that concern a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kg.store.source_tables import SourceTables
from kg.store.sql import Sql, connect, count, view_of_files
from kg.store.state import Source
from kg.store.tables import save, tuples
from kg.text.scanner import occurring
from loaders.rows import Table

_WANTED = """
    CREATE TABLE wanted AS
    WITH ends AS (
        SELECT unnest(split(ids, '|')) AS cui
        FROM (SELECT subject AS ids FROM predications UNION SELECT object FROM predications)
    )
    FROM in_text UNION FROM ends UNION SELECT successor FROM umls_merges SEMI JOIN ends USING (cui)
    UNION SELECT cui FROM umls_names WHERE record LIKE 'HGNC:%' OR record NOT NULL AND term_type IN ('MH', 'NM')
"""
_KEPT = {
    Table.UMLS_NAMES: "cui IN (FROM wanted)",
    Table.UMLS_TYPES: "cui IN (SELECT cui FROM umls_names)",
    Table.UMLS_PARENTS: "cui IN (SELECT cui FROM umls_names) AND parent IN (SELECT cui FROM umls_names)",
}


def narrow_umls(tables: SourceTables, sources: Sequence[Source], texts: Iterable[str]) -> dict[str, int]:
    """Keep of these sources the CUIs of MeSH and HGNC, of predications, and those that the texts name.

    Returns the number of rows dropped from each table.
    """
    narrowed = [table for table in _KEPT if any(table in source.tables for source in sources)]
    files = {table: [file for source, file in tables.files(table).items() if source in sources] for table in narrowed}
    with connect(tables.folder) as sql:
        tables.attach(sql, Table.UMLS_NAMES, Table.UMLS_MERGES, Table.PREDICATIONS)
        if names := files.get(Table.UMLS_NAMES):
            in_text = save(_named_in(texts, names), pa.schema({"cui": pa.string()}), tables.folder / "in-text")
            view_of_files(sql, "in_text", in_text)
            sql.execute(_WANTED)
        return {table: sum(_narrow(sql, file, _KEPT[table]) for file in files[table]) for table in narrowed}


def _named_in(texts: Iterable[str], files: list[Path]) -> Iterator[tuple[str, ...]]:
    def batches(column: str) -> Iterator[pa.RecordBatch]:
        return (batch for file in files for batch in pq.ParquetFile(file).iter_batches(columns=[column]))

    found = occurring((batch["name"].to_pylist() for batch in batches("name")), texts)
    for batch in batches("cui"):
        yield from tuples([batch.filter(found[: len(batch)])])
        found = found[len(batch) :]


def _narrow(sql: Sql, file: Path, condition: str) -> int:
    view_of_files(sql, "whole", file)
    before, draft = count(sql, "whole"), file.with_suffix(".draft")
    sql.sql(f"FROM whole WHERE {condition}").write_parquet(str(draft), compression="zstd")
    draft.replace(file)
    return before - int(pq.read_metadata(file).num_rows)
