"""Writing a whole graph at once with Neo4j's importer, into an empty managed database."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kg.machine import cores
from kg.progress import Reporter
from kg.server.managed import ManagedServer
from kg.store import counting
from kg.store.graph import Graph
from kg.store.sql import connect, count, view_of_files
from kg.store.state import FORMAT_VERSION, GraphState, Source
from kg.store.tables import (
    ARTICLES,
    DEFINITION_FACTS,
    DEFINITIONS,
    DELETIONS,
    MENTION_FACTS,
    MENTIONS,
    PREDICATION_FACTS,
    ArticleBatch,
)
from kg.store.writer import Claim

MENTIONS_A_PASS = 500_000  # links are summed a share at a time, to bound memory
_IMPORTER = "import"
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
        self._arguments: list[str] = []
        self._sql = connect(scratch)
        schemas = ArticleBatch(ARTICLES, DELETIONS, MENTIONS, DEFINITIONS)
        self._files = {
            name: pq.ParquetWriter(scratch / f"{name}.parquet", schema) for name, schema in schemas._asdict().items()
        }

    def write_concepts(self, files: Sequence[Path]) -> int:
        view_of_files(self._sql, "concepts", *files)
        return count(self._sql, "concepts")

    def write_articles(self, batch: ArticleBatch) -> None:
        for name, rows in batch._asdict().items():
            self._files[name].write_table(rows)

    def article_states(self) -> Path:
        self._close_article_files()
        file = self._scratch / "article_states.parquet"
        self._sql.sql("""
            SELECT pmid, year, retracted AS withdrawn FROM articles WHERE pmid NOT NULL
            UNION ALL SELECT id[6:]::BIGINT, NULL, true FROM deletions
        """).write_parquet(str(file))
        return file

    def write_predications(self, files: Sequence[Path]) -> None:
        view_of_files(self._sql, "predications", *files)
        ends = ("stable_key(subject)", "stable_key(object)")
        self._relationships("PREDICATION", "Concept", *ends, PREDICATION_FACTS, "predications")

    def finish(self) -> Claim:
        with self._reporter.step("Counting links"):
            self._close_article_files()
            self._export_links()
            self._export_the_rest()
            self._sql.close()
        with self._reporter.step("Importing into Neo4j"):
            options = [f"--array-delimiter=U+{_ITEM_SEPARATOR:04X}", f"--threads={cores()}"]
            options += ["--read-buffer-size=16m", "--max-off-heap-memory=50%", "--verbose"]
            self._server.replace_database([*options, *self._arguments])
        graph = self._reconnect()
        with self._reporter.step("Indexing"):
            return Claim(graph, GraphState(loader=_IMPORTER), self._sources)

    def _close_article_files(self) -> None:
        while self._files:
            name, file = self._files.popitem()
            file.close()
            view_of_files(self._sql, name, file.where)

    def _export_links(self) -> None:
        self._sql.execute("""
            CREATE TABLE counted_mentions AS
            SELECT article, stable_key(concept) AS node, year, retracted, in_title, linked, 1 AS sign FROM mentions
        """)
        contributions = counting.contributions("FROM counted_mentions")
        concept_totals = counting.totals(f"FROM ({contributions}) WHERE source = target")
        self._sql.execute(f"CREATE TABLE concept_counts AS {concept_totals}")
        passes = 1 + count(self._sql, "counted_mentions") // MENTIONS_A_PASS
        for share in range(passes):
            links = counting.totals(f"FROM ({contributions}) WHERE source <> target AND source % {passes} = {share}")
            self._relationships(
                "CO_OCCURS", "Concept", "source", "target", ("pair", *counting.LINK_COUNTS), f"({links})"
            )

    def _export_the_rest(self) -> None:
        terms = "SELECT DISTINCT concept AS id, kind FROM mentions WHERE name NOT NULL"
        self._nodes(
            "Concept",
            f"""SELECT stable_key(id) AS ":ID(Concept)", kind AS ":LABEL", named.*, {", ".join(counting.CONCEPT_COUNTS)}
                FROM (SELECT * EXCLUDE (parents) FROM concepts UNION ALL BY NAME {terms}) named
                LEFT JOIN concept_counts ON source = stable_key(id)""",
        )
        self._nodes("Article", 'SELECT key AS ":ID(Article)", * FROM articles')
        self._nodes("DeletedArticle", "FROM deletions")
        # With these, a graph that is imported and not yet indexed is known as kg's, and as unfinished.
        self._nodes("KgGraph", f"SELECT 0 AS id, {FORMAT_VERSION} AS format, '{_IMPORTER}' AS loader")
        self._sql.register("sources", pa.Table.from_pylist([source._asdict() for source in self._sources]))
        self._nodes("KgSource", "SELECT * EXCLUDE (tables), false AS finished FROM sources")

        self._relationships("MENTIONS", "Article", "article", "stable_key(concept)", MENTION_FACTS, "mentions")
        self._relationships("DEFINES", "Article", "article", "stable_key(concept)", DEFINITION_FACTS, "definitions")
        hierarchy = "(SELECT id, unnest(parents) AS parent FROM concepts)"
        self._relationships("BROADER", "Concept", "stable_key(id)", "stable_key(parent)", (), hierarchy)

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
