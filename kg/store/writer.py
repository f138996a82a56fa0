"""What a load asks of a writer, and the steps that both writers share."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from kg.errors import KgError
from kg.machine import chunks
from kg.store.graph import Graph, Transaction
from kg.store.queries import library
from kg.store.state import FORMAT_VERSION
from kg.store.tables import ArticleBatch, VocabularyChange

TERMS_A_TRANSACTION = 20_000


class Source(NamedTuple):
    digest: str
    path: str
    kind: str


class Claim:
    """One load's hold on the graph. Queries refuse the graph from `Claim()` until `release`."""

    def __init__(self, graph: Graph, sources: list[Source]) -> None:
        self._graph = graph
        self._sources = sources
        self._token = secrets.token_hex(8)
        rows = [source._asdict() for source in sources]
        graph.write("load/begin", format=FORMAT_VERSION, loader=self._token, sources=rows)
        for statement in library()["load/schema"].splitlines()[1:]:
            graph.run_text(statement, {}, write=True)
        graph.read("load/await_indexes")

    @contextmanager
    def transaction(self, **facts: Any) -> Iterator[Transaction]:
        with self._graph.transaction() as transaction:
            if not transaction.run("load/hold", loader=self._token, facts=facts):
                raise KgError("Another `kg load` took over this database. When it ends, run this one again.")
            yield transaction

    def name_imported_terms(self) -> None:
        ids = [row["id"] for row in self._graph.read("load/unnamed_terms")]
        for some in chunks(ids, TERMS_A_TRANSACTION):
            with self.transaction() as transaction:
                transaction.run("load/name_terms", ids=some)

    def release(self, **facts: Any) -> None:
        with self.transaction(loader=None, **facts) as transaction:
            transaction.run("load/finish", digests=[source.digest for source in self._sources])


class Writer(Protocol):
    def write_vocabulary(self, change: VocabularyChange, digest: str) -> None: ...

    def write_articles(self, batch: ArticleBatch) -> None: ...

    def finish(self) -> Claim:
        """Make sure that all is in the graph."""
