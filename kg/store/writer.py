"""What a load asks of a writer, and the steps that both writers share."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from kg.errors import KgError
from kg.machine import chunks
from kg.store.graph import Graph, Transaction
from kg.store.queries import library
from kg.store.state import FORMAT_VERSION, GraphState, Source
from kg.store.tables import ArticleBatch

ROWS_A_TRANSACTION = 10_000
_OVERTAKEN = "Another `kg load` took over this database. When it ends, run this one again."


class Claim:
    """One load's hold on the graph. Queries refuse the graph from `Claim()` until `release`."""

    def __init__(self, graph: Graph, seen: GraphState, sources: Sequence[Source]) -> None:
        """`seen` is the state that the load's plan rests on."""
        self.graph = graph
        self._sources = sources
        self._token = secrets.token_hex(8)
        # First, so that two loads into an empty database cannot both mark it.
        for statement in library()["load/schema"].splitlines()[1:]:
            graph.run_text(statement, {}, write=True)
        graph.read("load/await_indexes")
        rows = [source._asdict() | {"tables": list(source.tables) or None} for source in sources]
        facts = {"format": FORMAT_VERSION, "loader": self._token}
        if not graph.write("load/begin", facts=facts, seen=[seen.revision, seen.loader], sources=rows):
            raise KgError(_OVERTAKEN)
        self._drop_unused_parts()

    @contextmanager
    def transaction(self, **facts: Any) -> Iterator[Transaction]:
        with self.graph.transaction() as transaction:
            if not transaction.run("load/hold", loader=self._token, facts=facts):
                raise KgError(_OVERTAKEN)
            yield transaction

    def write(self, query: str, rows: Iterable[Any], rows_a_transaction: int = ROWS_A_TRANSACTION) -> None:
        for some in chunks(rows, rows_a_transaction):
            with self.transaction() as transaction:
                transaction.run(query, rows=some)

    def release(self, replaced: Sequence[Source], **facts: Any) -> None:
        with self.transaction(loader=None, **facts) as transaction:
            finished, gone = ([source.digest for source in sources] for sources in (self._sources, replaced))
            transaction.run("load/finish", finished=finished, replaced=gone)
        self._drop_unused_parts(of_pending=False)

    def _drop_unused_parts(self, *, of_pending: bool = True) -> None:
        while self.graph.write("load/drop_parts", of_pending=of_pending)[0]["dropped"]:
            pass


class Writer(Protocol):
    def write_concepts(self, files: Sequence[Path]) -> int:
        """Make these the vocabularies' concepts, and return how many are new or changed."""

    def write_articles(self, batch: ArticleBatch) -> None: ...

    def article_states(self) -> Path:
        """A Parquet file of ARTICLE_STATES, once all articles are written."""

    def write_predications(self, files: Sequence[Path]) -> None:
        """Make these the graph's predications."""

    def finish(self) -> Claim:
        """Make sure that all is in the graph."""
