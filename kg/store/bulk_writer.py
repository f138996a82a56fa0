"""Writing a whole graph at once with Neo4j's importer, into an empty managed database."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kg.machine import cores
from kg.progress import Reporter
from kg.server.managed import ManagedServer
from kg.store import counting
from kg.store.graph import Graph
from kg.store.state import FORMAT_VERSION
from kg.store.tables import (
    ARTICLES,
    CONCEPTS,
    DEFINITION_FACTS,
    DEFINITIONS,
    DELETIONS,
    MENTION_FACTS,
    MENTIONS,
    NODES,
    ArticleBatch,
    VocabularyChange,
    stable_key,
    table,
)
from kg.store.writer import Claim, Source

MENTIONS_A_PASS = 500_000  # links are summed a share at a time, to bound memory
_ITEM_SEPARATOR = 0x1F  # readers turn it into a space, so no text holds it
_NEO4J_TYPES = {"VARCHAR": "string", "BIGINT": "long", "INTEGER": "long", "BOOLEAN": "boolean"}


class BulkWriter:
    def __init__(
        self,
        server: ManagedServer,
        reconnect: Callable[[], Graph],
        sources: list[Source],
        scratch: Path,
        reporter: Reporter,
    ) -> None:
        self._server, self._reconnect, self._sources = server, reconnect, sources
        self._scratch, self._reporter = scratch, reporter
        self._vocabulary = VocabularyChange(CONCEPTS.empty_table(), {})
        self._vocabulary_digest = ""
        self._arguments: list[str] = []
        self._sql = counting.connect(scratch)
        schemas = ArticleBatch(ARTICLES, DELETIONS, MENTIONS, DEFINITIONS)
        self._files = {
            name: pq.ParquetWriter(scratch / f"{name}.parquet", schema) for name, schema in schemas._asdict().items()
        }

    def write_vocabulary(self, change: VocabularyChange, digest: str) -> None:
        self._vocabulary, self._vocabulary_digest = change, digest

    def write_articles(self, batch: ArticleBatch) -> None:
        for name, rows in batch._asdict().items():
            self._files[name].write_table(rows)

    def finish(self) -> Claim:
        with self._reporter.step("Counting links"):
            self._open_tables()
            self._export_links()
            self._export_the_rest()
            self._sql.close()
        with self._reporter.step("Importing into Neo4j"):
            options = [f"--array-delimiter=U+{_ITEM_SEPARATOR:04X}", f"--threads={cores()}"]
            options += ["--read-buffer-size=16m", "--max-off-heap-memory=50%", "--verbose"]
            self._server.replace_database([*options, *self._arguments])
        graph = self._reconnect()
        with self._reporter.step("Indexing"):
            return Claim(graph, self._sources)

    def _open_tables(self) -> None:
        for name, file in self._files.items():
            file.close()
            self._sql.read_parquet(file.where.as_posix()).create_view(name)
        self._sql.register("concepts", self._vocabulary.concepts)
        self._sql.execute("CREATE TABLE terms AS SELECT DISTINCT concept AS id, kind FROM mentions WHERE name NOT NULL")
        ids = [row[0] for row in self._sql.execute("SELECT id FROM concepts UNION ALL SELECT id FROM terms").fetchall()]
        self._sql.register("nodes", table([(stable_key(concept), concept) for concept in ids], NODES))

    def _export_links(self) -> None:
        self._sql.execute("""
            CREATE TABLE counted_mentions AS
            SELECT article, node, year, retracted, in_title, linked, 1 AS sign FROM mentions JOIN nodes USING (concept)
        """)
        contributions = counting.contributions("FROM counted_mentions")
        concept_totals = counting.totals(f"FROM ({contributions}) WHERE source = target")
        self._sql.execute(f"CREATE TABLE concept_counts AS {concept_totals}")
        passes = 1 + self._sql.table("counted_mentions").shape[0] // MENTIONS_A_PASS
        for share in range(passes):
            links = counting.totals(f"FROM ({contributions}) WHERE source <> target AND source % {passes} = {share}")
            self._relationships(
                "CO_OCCURS", "Concept", "source", "target", ("pair", *counting.LINK_COUNTS), f"({links})"
            )

    def _export_the_rest(self) -> None:
        counts = ", ".join(counting.CONCEPT_COUNTS)
        self._nodes(
            "Concept",
            f"""SELECT node AS ":ID(Concept)", kind AS ":LABEL", named.*, {counts}
                FROM (FROM concepts UNION ALL BY NAME FROM terms) named
                JOIN nodes ON concept = id LEFT JOIN concept_counts ON source = node""",
        )
        self._nodes("Article", 'SELECT key AS ":ID(Article)", * FROM articles')
        self._nodes("DeletedArticle", "FROM deletions")
        # With these, a graph that is imported and not yet indexed is known as kg's, and as unfinished.
        self._nodes("KgGraph", f"SELECT {FORMAT_VERSION} AS format, '{self._vocabulary_digest}' AS vocabulary")
        self._sql.register("sources", table(self._sources, pa.schema(dict.fromkeys(Source._fields, pa.string()))))
        self._nodes("KgSource", "SELECT *, false AS finished FROM sources")

        for kind, rows, facts in (
            ("MENTIONS", "mentions", MENTION_FACTS),
            ("DEFINES", "definitions", DEFINITION_FACTS),
        ):
            self._relationships(kind, "Article", "article", "node", facts, f"{rows} JOIN nodes USING (concept)")
        edges = [
            (stable_key(child), stable_key(p)) for child, parents in self._vocabulary.parents.items() for p in parents
        ]
        self._sql.register("hierarchy", table(edges, pa.schema({"child": pa.int64(), "parent": pa.int64()})))
        self._relationships("BROADER", "Concept", "child", "parent", (), "hierarchy")

    def _nodes(self, label: str, query: str) -> None:
        self._export(f"--nodes={label}", query)

    def _relationships(
        self, kind: str, start_label: str, start: str, end: str, facts: Iterable[str], rows: str
    ) -> None:
        columns = [f'{start} AS ":START_ID({start_label})"', f'{end} AS ":END_ID(Concept)"', *facts]
        self._export(f"--relationships={kind}", f"SELECT {', '.join(columns)} FROM {rows}")

    def _export(self, option: str, query: str) -> None:
        rows = self._sql.sql(query)
        columns = []
        for name, sql_type in zip(rows.columns, map(str, rows.types), strict=True):
            item_type = sql_type.removesuffix("[]")
            header = name if name.startswith(":") else f"{name}:{_NEO4J_TYPES[item_type]}"
            if item_type == sql_type:
                columns.append(f'"{name}" AS "{header}"')
            else:
                columns.append(f"""nullif(array_to_string("{name}", chr({_ITEM_SEPARATOR})), '') AS "{header}[]" """)
        file = self._scratch / f"import-{len(self._arguments)}.csv"
        rows.project(", ".join(columns)).write_csv(str(file), header=True)
        # The importer reads a path as a list of patterns, so it gets one with no user's text in it.
        self._arguments.append(f"{option}={Path(os.path.relpath(file, self._server.folder)).as_posix()}")
