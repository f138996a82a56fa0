"""Writing to a running database. Each batch is one transaction that leaves every count right."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kg.store import counting
from kg.store.graph import Transaction
from kg.store.sql import Sql, connect, count, view_of_files
from kg.store.tables import (
    ARTICLE_STATES,
    DEFINITION_FACTS,
    MENTION_FACTS,
    MENTIONS,
    PREDICATION_FACTS,
    ArticleBatch,
    save,
    stable_key,
    table,
)
from kg.store.writer import ROWS_A_TRANSACTION, Claim

_DIGESTS = pa.schema({"id": pa.string(), "digest": pa.int64()})
_CONTRIBUTION = pa.schema(map(MENTIONS.field, ("article", "concept", "year", "retracted", "in_title", "linked")))
_YEARS = pa.list_(pa.int64())
_STORED_COUNTS = pa.schema(
    dict.fromkeys(("source", "target", "articles", "titles"), pa.int64())
    | dict.fromkeys(("years", "year_counts", "year_titles"), _YEARS)
)
_STORED_CONTRIBUTIONS = """
    SELECT source, target, unnest(years), unnest(year_counts), coalesce(unnest(year_titles), 0) FROM stored
    UNION ALL
    SELECT source, target, NULL, articles - coalesce(list_sum(year_counts), 0),
           titles - coalesce(list_sum(year_titles), 0)
    FROM stored
"""

Row = dict[str, Any]


class BoltWriter:
    def __init__(self, claim: Claim, scratch: Path) -> None:
        self._claim, self._graph, self._scratch = claim, claim.graph, scratch
        self._graph.write("load/index_links")
        self._graph.read("load/await_indexes")
        self._sql = connect(scratch)
        self._retired: Path | None = None

    def write_concepts(self, files: Sequence[Path]) -> int:
        with self._compared(files, "load/concept_digests") as sql:
            # A concept with parents gets its digest with them, once they all exist.
            facts = "* EXCLUDE (parents) REPLACE (CASE WHEN len(parents) = 0 THEN digest END AS digest)"
            for concepts in sql.sql(f"SELECT {facts} FROM missing").to_arrow_reader(ROWS_A_TRANSACTION):
                with self._claim.transaction() as transaction:
                    _run_by_kind(transaction, "load/concepts", _rows(concepts))
            self._write("load/hierarchy", sql.sql("SELECT id, parents, digest FROM missing WHERE len(parents) > 0"))
            self._retired = self._scratch / "retired.parquet"
            sql.sql("SELECT id FROM stored ANTI JOIN wanted USING (id)").write_parquet(str(self._retired))
            return count(sql, "missing")

    def write_articles(self, batch: ArticleBatch) -> None:
        ids = batch.articles["id"].to_pylist() + batch.deletions["id"].to_pylist()
        terms = batch.mentions.filter(pc.is_valid(batch.mentions["name"])).select(["concept", "kind"])
        with self._claim.transaction() as transaction:
            removed = [record[0] for record in transaction.run("load/untag_articles", ids=ids)]
            transaction.run("load/deletions", rows=_rows(batch.deletions))
            transaction.run("load/articles", rows=_rows(batch.articles))
            _run_by_kind(transaction, "load/terms", _rows(terms.rename_columns(["id", "kind"])))
            transaction.run("load/mentions", rows=_edges(batch.mentions, MENTION_FACTS))
            transaction.run("load/definitions", rows=_edges(batch.definitions, DEFINITION_FACTS))
            touched = self._recount(
                transaction,
                batch.mentions.select(_CONTRIBUTION.names),
                pa.Table.from_pylist(removed, _CONTRIBUTION),
            )
            transaction.run("load/name_terms", rows=touched)
            transaction.run("load/drop_terms", rows=touched)

    def article_states(self) -> Path:
        file = self._scratch / "article_states.parquet"
        save(self._graph.stream("load/article_states"), ARTICLE_STATES, file)
        return file

    def write_predications(self, files: Sequence[Path]) -> None:
        with self._compared(files, "load/predication_digests") as sql:
            outdated = "SELECT id, list(digest) AS digests FROM stored ANTI JOIN wanted USING (digest) GROUP BY id"
            self._write("load/drop_predications", sql.sql(outdated), 100)
            facts = f"struct_pack({', '.join(PREDICATION_FACTS)}) AS facts"
            self._write("load/predications", sql.sql(f"SELECT subject, object, {facts} FROM missing"))

    def finish(self) -> Claim:
        # Last, when the mentions and predications of a concept that left the vocabularies have moved on.
        for ids in pq.ParquetFile(self._retired).iter_batches(ROWS_A_TRANSACTION) if self._retired else ():
            with self._claim.transaction() as transaction:
                for query in ("load/retire_concepts", "load/name_terms", "load/drop_terms"):
                    transaction.run(query, rows=ids["id"].to_pylist())
        self._sql.close()
        return self._claim

    @contextmanager
    def _compared(self, files: Sequence[Path], digests_query: str) -> Iterator[Sql]:
        """Gives the views `wanted`, `stored` and `missing`. Writing only the difference lets a load resume."""
        with connect(self._scratch) as sql:
            view_of_files(sql, "wanted", *files)
            view_of_files(sql, "stored", save(self._graph.stream(digests_query), _DIGESTS, self._scratch / "digests"))
            sql.execute("CREATE VIEW missing AS FROM wanted ANTI JOIN stored USING (digest)")
            yield sql

    def _write(self, query: str, rows: duckdb.DuckDBPyRelation, rows_a_transaction: int = ROWS_A_TRANSACTION) -> None:
        batches = rows.to_arrow_reader(rows_a_transaction)
        self._claim.write(query, (row for batch in batches for row in batch.to_pylist()), rows_a_transaction)

    def _recount(self, transaction: Transaction, added: pa.Table, removed: pa.Table) -> list[str]:
        """Bring the counts of concepts and links up to date, and return the concepts' ids."""
        ids = {
            stable_key(concept): concept for rows in (added, removed) for concept in set(rows["concept"].to_pylist())
        }
        pairs = self._find_changes(added, removed)
        wanted = [(source ^ target, ids[source]) for source, target in pairs]
        links = {pairs[row[0]]: row[1:] for row in transaction.run("load/link_counts", rows=wanted)[0]["stored"]}
        stored = [(*pair, *counts) for pair, counts in links.items()]
        for concept, articles, years, year_counts in transaction.run("load/concept_counts", ids=list(ids.values())):
            stored.append((stable_key(concept), stable_key(concept), articles or 0, 0, years, year_counts, None))
        self._sql.register("stored", table(stored, _STORED_COUNTS))
        totals = self._sql.sql(counting.totals(f"FROM changes UNION ALL {_STORED_CONTRIBUTIONS}")).to_arrow_table()

        concepts, changed, new = [], [], []
        ends = zip(totals["source"].to_pylist(), totals["target"].to_pylist(), strict=True)
        for (source, target), facts in zip(
            ends, totals.select(["pair", *counting.LINK_COUNTS]).to_pylist(), strict=True
        ):
            if source == target:
                concepts.append(
                    {"id": ids[source], "facts": {name: facts[name] or None for name in counting.CONCEPT_COUNTS}}
                )
            elif (source, target) in links:
                changed.append({"source": ids[source], "facts": facts})
            else:
                new.append({"source": ids[source], "target": ids[target], "facts": facts})
        transaction.run("load/set_concept_counts", rows=concepts)
        transaction.run("load/set_link_counts", rows=changed)
        transaction.run("load/add_links", rows=new)
        return list(ids.values())

    def _find_changes(self, added: pa.Table, removed: pa.Table) -> list[tuple[int, int]]:
        """Fill the SQL table `changes`, and return the pairs of concept keys whose link changes."""
        self._sql.register("added", added)
        self._sql.register("removed", removed)
        signed = "SELECT *, 1 AS sign FROM added UNION ALL SELECT *, -1 FROM removed"
        keyed = f"SELECT *, stable_key(concept) AS node FROM ({signed})"
        # Tagging an article again mostly changes nothing, and those rows cancel here.
        self._sql.execute(f"""
            CREATE OR REPLACE TABLE changes AS
            SELECT source, target, year, sum(articles) AS articles, sum(titles) AS titles
            FROM ({counting.contributions(keyed)}) GROUP BY ALL HAVING sum(articles) <> 0 OR sum(titles) <> 0
        """)
        return self._sql.execute("SELECT DISTINCT source, target FROM changes WHERE source <> target").fetchall()


def _rows(rows: pa.Table | pa.RecordBatch) -> list[Row]:
    """An empty list is stored as no property, which is all that the bulk importer can do."""
    return [{name: None if value == [] else value for name, value in row.items()} for row in rows.to_pylist()]


def _edges(edges: pa.Table, fact_names: Iterable[str]) -> list[Row]:
    ends = edges.select(["article", "concept"]).to_pylist()
    return [end | {"facts": facts} for end, facts in zip(ends, _rows(edges.select(list(fact_names))), strict=True)]


def _run_by_kind(transaction: Transaction, query: str, rows: list[Row]) -> None:
    for kind in sorted({row["kind"] for row in rows}):
        transaction.run(query, kind=kind, rows=[row for row in rows if row["kind"] == kind])
