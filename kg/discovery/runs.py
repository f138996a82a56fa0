"""Saving a ranking as HYPOTHESIS relationships."""

from datetime import UTC, datetime
from typing import Any

from kg.discovery.ranking import Ranking
from kg.errors import KgError
from kg.machine import chunks
from kg.store.graph import Graph
from kg.store.state import CHANGED_MEANWHILE

ROWS_A_QUERY = 5_000


def save_run(graph: Graph, ranking: Ranking, settings: dict[str, Any]) -> None:
    """Replace the hypotheses of this run, and of no other, in one transaction."""
    left_out = {"a", "a_name", "c", "c_name", *ranking.carried}
    edges = [
        {
            "a": row["a"],
            "c": row["c"],
            "facts": {"run": ranking.run} | {name: value for name, value in row.items() if name not in left_out},
        }
        for row in ranking.scored
    ]
    created = datetime.now(UTC).isoformat(timespec="seconds")
    run = settings | {"id": ranking.run, "hypotheses": len(edges), "created": created}
    with graph.transaction() as transaction:
        if not transaction.run("rank/clear_run", run=run):
            raise KgError(CHANGED_MEANWHILE)
        for rows in chunks(edges, ROWS_A_QUERY):
            transaction.run("rank/add_hypotheses", rows=rows)


def browser_query(run: str) -> str:
    return f"MATCH p = ()-[h:HYPOTHESIS {{run: '{run}'}}]->() RETURN p ORDER BY h.rank LIMIT 30"
