"""A load, from source files to the graph."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from kg.cache import digest
from kg.database import Database
from kg.errors import KgError
from kg.ingest.copies import require_one_document, settle, stored_copies
from kg.ingest.staging import Copies, Staging
from kg.ingest.tagging import tag_articles
from kg.ingest.vocabulary import Vocabulary
from kg.ingest.workers import workers
from kg.machine import chunks, cores, map_ahead
from kg.store.bolt_writer import BoltWriter
from kg.store.bulk_writer import BulkWriter
from kg.store.graph import Graph
from kg.store.state import GraphState, read_state
from kg.store.writer import Source, Writer
from loaders.records import ArticleRecord
from loaders.sources import FORMATS, find_sources

ARTICLES_A_BATCH = 500
SMALL_LOAD_BYTES = 1_000_000  # less than this is read before worker processes would have started


@dataclass
class LoadReport:
    files: int = 0
    concepts: int = 0  # added or changed
    articles: Counter[str] = field(default_factory=Counter)  # by what happened to them
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    ignored_files: list[Path] = field(default_factory=list)
    has_vocabulary: bool = True


def load(database: Database, paths: Iterable[Path], forced_format: str | None, corpus_only: bool) -> LoadReport:
    if forced_format and forced_format not in FORMATS:
        raise KgError(f"--as {forced_format} is not a kind of source. Choose from: {', '.join(FORMATS)}.")
    formats, ignored = find_sources(paths, forced_format)
    report = LoadReport(ignored_files=ignored)
    if database.server and not database.exists:
        database.server.download()
    with database.loading():
        graph = database.graph if database.exists else None
        state = read_state(graph) if graph else GraphState()
        sources = _new_sources(formats, state, report)
        if sources or state.tagging != database.tagging(state.vocabulary):
            size = sum(Path(source.path).stat().st_size for source in sources.values())
            with _scratch(database) as scratch, workers(size < SMALL_LOAD_BYTES) as executor:
                staging = Staging({path: formats[path] for path in sources}, scratch, executor, database.reporter)
                stored = None if state.is_empty else graph
                _Load(database, stored, state, staging, executor, report).run(list(sources.values()), scratch)
    return report


@dataclass
class _Load:
    database: Database
    stored: Graph | None  # None while the database is empty
    state: GraphState
    staging: Staging
    executor: Executor
    report: LoadReport

    def run(self, sources: list[Source], scratch: Path) -> None:
        database, report = self.database, self.report
        for batch in self._with_stored(self.staging.articles(own_documents_only=True)):
            for copies, stored in batch:
                require_one_document(copies, stored_copies(stored) if stored else [])

        writer: Writer
        if database.server and self.state.is_empty:
            writer = BulkWriter(database.server, database.reconnect, sources, scratch, database.reporter)
        else:
            writer = BoltWriter(database.graph, sources, scratch)
        lexicon = self._write_vocabulary(writer)
        if records := sum(counts.articles for counts in self.staging.counts):
            self._write_articles(writer, "Finding concepts in articles", records, lexicon, self._staged())
        if self.stored and self.state.tagging != lexicon.name:
            self._write_articles(
                writer, "Updating stored articles", None, lexicon, self._stale(self.stored, lexicon.name)
            )
        loaded = sorted(self.state.loaded | {source.digest for source in sources})
        claim = writer.finish()
        if not self.state.revision:  # the first load, or the end of one that was interrupted after its import
            claim.name_imported_terms()
        claim.release(revision=digest(loaded, lexicon.name), tagging=lexicon.name)

        report.files = len(sources)
        for counts in self.staging.counts:
            report.skipped += counts.skipped

    def _write_vocabulary(self, writer: Writer) -> Path:
        database = self.database
        has_new_records = any(counts.concepts for counts in self.staging.counts)
        if not has_new_records and self.state.tagging == database.tagging(self.state.vocabulary):
            return database.lexicon_folder(self.state.vocabulary)
        with database.reporter.step("Preparing the vocabulary"):
            vocabulary = Vocabulary(self.stored, self.staging.concepts())
            change = vocabulary.change()
            writer.write_vocabulary(change, vocabulary.digest)
            self.report.concepts = len(change.concepts)
            self.report.has_vocabulary = bool(vocabulary.records)
            return database.lexicon_folder(vocabulary.digest, vocabulary.build_lexicon)

    def _write_articles(
        self,
        writer: Writer,
        description: str,
        total: int | None,
        lexicon: Path,
        batches: Iterator[list[list[ArticleRecord]]],
    ) -> None:
        with self.database.reporter.step(description, total) as advance:
            for batch in map_ahead(self.executor, partial(tag_articles, lexicon), filter(None, batches), 2 * cores()):
                writer.write_articles(batch)
                advance(len(batch.articles) + len(batch.deletions))

    def _with_stored(self, articles: Iterator[Copies]) -> Iterator[list[tuple[Copies, dict[str, Any] | None]]]:
        for batch in chunks(articles, ARTICLES_A_BATCH):
            ids = [copies[0][0].id for copies in batch]
            rows = self.stored.read("load/stored_articles", ids=ids) if self.stored else []
            stored = {row["stored"]["id"]: row["stored"] for row in rows}
            yield [(copies, stored.get(article)) for article, copies in zip(ids, batch, strict=True)]

    def _staged(self) -> Iterator[list[list[ArticleRecord]]]:
        """The staged articles that change the graph, each as its settled copies."""
        for batch in self._with_stored(self.staging.articles()):
            changed = []
            for copies, stored in batch:
                before = stored_copies(stored) if stored else []
                after = settle([*before, *(copy for copy, _ in copies)])
                self.report.skipped["further copies of an article, merged"] += len(copies) - 1
                if after == before:
                    self.report.skipped["articles that the graph already has"] += 1
                    continue
                was_there = bool(before) and not before[0].deleted
                if after[0].deleted:
                    self.report.articles["deleted"] += was_there or any(not copy.deleted for copy, _ in copies)
                else:
                    self.report.articles["updated" if was_there else "new"] += 1
                changed.append(after)
            yield changed

    def _stale(self, graph: Graph, tagging: str) -> Iterator[list[list[ArticleRecord]]]:
        after = -1
        while rows := graph.read("load/stale_articles", tagging=tagging, after=after, limit=ARTICLES_A_BATCH):
            after = rows[-1]["stored"]["key"]
            self.report.articles["tagged again"] += len(rows)
            yield [stored_copies(row["stored"]) for row in rows]


def _new_sources(formats: dict[Path, str], state: GraphState, report: LoadReport) -> dict[Path, Source]:
    sources: dict[Path, Source] = {}
    seen = set(state.loaded)
    for path, kind in formats.items():
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
        if content in seen:
            report.skipped["files that were already loaded"] += 1
        else:
            seen.add(content)
            sources[path] = Source(content, str(path.absolute()), kind)
    return sources


@contextmanager
def _scratch(database: Database) -> Iterator[Path]:
    folder = database.scratch_folder
    shutil.rmtree(folder, ignore_errors=True)  # what a killed load left
    folder.mkdir(mode=0o700)
    try:
        yield folder
    except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
        raise KgError(f"The load ran out of room in {folder} ({error}). Free some, and run it again.") from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)
