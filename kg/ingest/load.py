"""A load, from source files to the graph."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

import duckdb

from kg.cache import digest
from kg.database import Database
from kg.errors import KgError
from kg.ingest import plan, predications, vocabulary
from kg.ingest.annotations import write_annotations
from kg.ingest.articles import Articles
from kg.ingest.citations import write_citations
from kg.ingest.corpus_only import narrow_umls
from kg.ingest.report import LoadReport
from kg.ingest.staging import Staging, size_on_disk
from kg.ingest.tagging import Pending, tag_articles
from kg.ingest.workers import workers
from kg.machine import cores, map_ahead
from kg.progress import Advance
from kg.store.bolt_writer import BoltWriter
from kg.store.bulk_writer import BulkWriter
from kg.store.source_tables import SourceTables
from kg.store.state import GraphState, Source, read_state
from kg.store.writer import Claim, Writer
from loaders.rows import Table
from loaders.sources import FORMATS, find_sources

# Less than this is read and tagged before worker processes would have started.
SMALL_LOAD_BYTES = 1_000_000
SMALL_GRAPH_ARTICLES = 5_000


def load(
    database: Database, paths: Iterable[Path], forced_format: str | None, corpus_only: bool, abandon: bool
) -> LoadReport:
    if forced_format and forced_format not in FORMATS:
        raise KgError(f"--as {forced_format} is not a kind of source. Choose from: {', '.join(FORMATS)}.")
    formats, ignored = find_sources(paths, forced_format)
    report = LoadReport(ignored_files=ignored)
    if database.server and not database.exists:
        database.server.download()
    with database.turn("load"):
        state = read_state(database.graph) if database.exists else GraphState()
        files = plan.new_sources(formats, state, corpus_only)
        report.skipped["files that were already loaded"] = len(formats) - len(files)
        given_up = plan.abandoned(state) if abandon else []
        is_current = not state.loader and state.tagging == _tagging(database, state.vocabulary, state.loaded)
        if files or given_up or not (is_current or state.is_empty):
            stored = 0 if state.is_empty else database.graph.read("load/article_count")[0]["articles"]
            is_small = sum(map(size_on_disk, files)) < SMALL_LOAD_BYTES and stored < SMALL_GRAPH_ARTICLES
            with _scratch(database) as scratch, workers(is_small) as executor:
                _Load(database, state, scratch, executor, report).run(files, given_up)
    return report


class _Load:
    def __init__(
        self, database: Database, state: GraphState, scratch: Path, executor: Executor, report: LoadReport
    ) -> None:
        self.database, self.state, self.scratch, self.executor, self.report = database, state, scratch, executor, report
        self.step = database.reporter.step
        self.graph = None if state.is_empty else database.graph
        self.staging = Staging(scratch, executor, database.reporter)
        self.articles = Articles(self.graph, self.staging, report.articles)

    def run(self, files: dict[Path, Source], given_up: list[Source]) -> None:
        database, state = self.database, self.state
        self._read(files)
        self.articles.require_distinct_documents()
        new = [*self.staging.sources, *given_up]
        replaced = plan.replaced_by(new, state)
        sources = [*(source for source in state.loaded if source not in replaced), *new]
        self.tables = SourceTables(self.graph, sources, self.scratch)
        if any(source.tables and not source.is_whole for source in new):
            self._narrow_umls([source for source in new if not source.is_whole])

        # An interrupted load may have left anything half done.
        has_new_vocabulary = (
            state.unfinished
            or state.is_empty
            or any(set(source.tables) & set(vocabulary.INPUTS) for source in (*new, *replaced))
        )
        names = self._vocabulary.digest if has_new_vocabulary else state.vocabulary
        lexicon = database.lexicon_folder(names, self._build_lexicon)
        tagging = _tagging(database, names, sources)

        writer: Writer
        if database.server and state.is_empty:
            writer = BulkWriter(database.server, database.reconnect, new, self.scratch, database.reporter)
        else:
            writer = BoltWriter(Claim(database.graph, state, new), self.scratch)
        if has_new_vocabulary:
            with self.step("Writing concepts"):
                self.report.concepts = writer.write_concepts(self._vocabulary.files)
        self._write_articles(writer, lexicon, review=state.unfinished or state.tagging != tagging)
        if self.tables.has(*predications.INPUTS) or state.unfinished or replaced:
            self._write_predications(writer)
        claim = writer.finish()
        self._complete(claim, new)
        revision = digest(sorted(source.digest for source in sources), tagging)
        claim.release(replaced, revision=revision, vocabulary=names, tagging=tagging)

        self.report.files = len(files)
        self.report.has_vocabulary = self.tables.has(Table.CONCEPTS, Table.UMLS_NAMES)
        self.report.rows = Counter(
            {name: rows for name, rows in self.staging.counts.rows.items() if name in list(Table)}
        )
        self.report.skipped += self.staging.counts.skipped
        self.report.stale_runs = sum(run["stale"] for run in claim.graph.read("runs"))

    def _read(self, files: dict[Path, Source]) -> None:
        self.staging.read({path: source for path, source in files.items() if source.is_whole})
        if large := {path: source for path, source in files.items() if not source.is_whole}:
            pmids = self.articles.pmids()
            if not len(pmids) and next(self.articles.texts(), None) is None:
                raise KgError("--corpus-only keeps what concerns the articles, and there are none. Load them first.")
            self.staging.read(large, pmids)

    def _narrow_umls(self, sources: list[Source]) -> None:
        with self.step("Choosing what concerns the articles"):
            dropped = narrow_umls(self.tables, sources, self.articles.texts())
        self.staging.counts.rows.subtract(dropped)
        self.report.skipped["UMLS rows about concepts that the articles lack"] += sum(dropped.values())

    @cached_property
    def _vocabulary(self) -> vocabulary.Vocabulary:
        with self.step("Merging the vocabularies"):
            merged = vocabulary.Vocabulary(self.tables)
        self.report.unapplied_corrections = merged.corrections.unapplied
        return merged

    def _build_lexicon(self, folder: Path) -> None:
        merged = self._vocabulary
        with self.step("Indexing their names"):
            merged.build_lexicon(folder)

    def _write_articles(self, writer: Writer, lexicon: Path, *, review: bool) -> None:
        annotations = None
        if self.tables.has(Table.ANNOTATIONS):
            with self.step("Finding the articles' annotations"):
                annotations = write_annotations(self.tables, self.articles.pmids())

        def write(batches: Iterator[list[Pending]], advance: Advance) -> int:
            written, tag = 0, partial(tag_articles, lexicon, annotations)
            for size, batch in map_ahead(self.executor, tag, filter(None, batches), 2 * cores()):
                if len(batch.articles) or len(batch.deletions):
                    writer.write_articles(batch)
                written += len(batch.articles)
                advance(size)
            return written

        if review and self.graph and (stored := self.graph.read("load/article_count")[0]["articles"]):
            with self.step("Checking the stored articles' concepts", stored) as advance:
                self.report.articles["with changed concepts"] += write(self.articles.stored(), advance)
        if records := self.staging.article_records:
            with self.step("Finding concepts in articles", records) as advance:
                write(self.articles.changed(), advance)

    def _write_predications(self, writer: Writer) -> None:
        merged = self._vocabulary
        with self.step("Linking predications"):
            derived = predications.derive_predications(self.tables, merged, writer.article_states())
            writer.write_predications(derived.files)
        if self.tables.has(*predications.INPUTS):
            self.report.predications = derived.edges
            self.report.unlinked.update(derived.unlinked)

    def _complete(self, claim: Claim, new: Sequence[Source]) -> None:
        """What goes over Bolt whichever writer was used."""
        if not self.state.revision:  # the first load, or the end of one that was interrupted after its import
            claim.write("load/name_terms", [row["id"] for row in claim.graph.read("load/unnamed_terms")])
        if self.tables.has(Table.CITATIONS) or self.state.unfinished:
            self.report.articles["with a new citation count"] += write_citations(claim, self.tables)
        claim.write("load/parts", (part for source in new for part in self.tables.parts(source)), 4)


def _tagging(database: Database, vocabulary_digest: str, sources: Iterable[Source]) -> str:
    """Names all that an article's mentions depend on, beside the article."""
    annotations = sorted(source.digest for source in sources if Table.ANNOTATIONS in source.tables)
    return digest(database.lexicon_key(vocabulary_digest), annotations)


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
