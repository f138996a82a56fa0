"""Giving the articles their citation counts."""

import pyarrow as pa

from kg.store.source_tables import SourceTables
from kg.store.sql import connect, view_of_files
from kg.store.tables import save, tuples
from kg.store.writer import Claim
from loaders.rows import Table

# Counts only grow, so the highest is that of the latest snapshot.
_CHANGES = """
    CREATE TABLE changes AS
    SELECT pmid, max(citations.citations) AS latest FROM stored LEFT JOIN citations USING (pmid)
    GROUP BY pmid, stored.citations HAVING latest IS DISTINCT FROM stored.citations
"""


def write_citations(claim: Claim, tables: SourceTables) -> int:
    """Returns the number of articles whose count changed."""
    schema: pa.Schema = Table.CITATIONS.schema
    with connect(tables.folder) as sql:
        tables.attach(sql, Table.CITATIONS)
        view_of_files(sql, "stored", save(claim.graph.stream("load/citation_counts"), schema, tables.folder / "cited"))
        (changed,) = sql.execute(_CHANGES).fetchall()[0]
        claim.write("load/set_citations", tuples(sql.table("changes").to_arrow_reader(10_000)))
        return int(changed)
