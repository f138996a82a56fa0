"""Writing to a running database. Each batch is one transaction that leaves every count right."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from kg.store import counting
from kg.store.graph import Graph, Transaction
from kg.store.tables import (
    DEFINITION_FACTS,
    MENTION_FACTS,
    MENTIONS,
    NODES,
    ArticleBatch,
    VocabularyChange,
    stable_key,
    table,
)
from kg.store.writer import Claim, Source

CONCEPTS_A_TRANSACTION = 10_000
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
    def __init__(self, graph: Graph, sources: list[Source], scratch: Path) -> None:
        self._claim = Claim(graph, sources)
        graph.write("load/index_links")
        graph.read("load/await_indexes")
        self._sql = counting.connect(scratch)

    def write_vocabulary(self, change: VocabularyChange, digest: str) -> None:
        for concepts in change.concepts.to_batches(CONCEPTS_A_TRANSACTION):
            with self._claim.transaction(vocabulary=None) as transaction:
                _run_by_kind(transaction, "load/concepts", _rows(concepts))
        with self._claim.transaction(vocabulary=digest) as transaction:
            rows = [{"id": child, "parents": parents} for child, parents in change.parents.items()]
            transaction.run("load/hierarchy", rows=rows)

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
            transaction.run("load/name_terms", ids=touched)
            transaction.run("load/drop_terms", ids=touched)

    def finish(self) -> Claim:
        return self._claim

    def _recount(self, transaction: Transaction, added: pa.Table, removed: pa.Table) -> list[str]:
        """Bring the counts of concepts and links up to date, and return the concepts' ids."""
        ids = {
            stable_key(concept): concept for rows in (added, removed) for concept in set(rows["concept"].to_pylist())
        }
        pairs = self._find_changes(added, removed, ids)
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

    def _find_changes(self, added: pa.Table, removed: pa.Table, ids: dict[int, str]) -> list[tuple[int, int]]:
        """Fill the SQL table `changes`, and return the pairs of concept keys whose link changes."""
        for name, rows in {"added": added, "removed": removed, "nodes": table(list(ids.items()), NODES)}.items():
            self._sql.register(name, rows)
        signed = "FROM (SELECT *, 1 AS sign FROM added UNION ALL SELECT *, -1 FROM removed) JOIN nodes USING (concept)"
        # Tagging an article again mostly changes nothing, and those rows cancel here.
        self._sql.execute(f"""
            CREATE OR REPLACE TABLE changes AS
            SELECT source, target, year, sum(articles) AS articles, sum(titles) AS titles
            FROM ({counting.contributions(signed)}) GROUP BY ALL HAVING sum(articles) <> 0 OR sum(titles) <> 0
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
