"""Reading every source into scratch files first, so that a bad file stops a load before it writes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kg.progress import Reporter, counted
from kg.store.source_tables import table_file
from kg.store.sql import connect, view_of_files
from kg.store.state import Source
from kg.store.tables import ARTICLE_RECORDS, table, tuples
from loaders.records import ArticleRecord, Rows
from loaders.rows import Table
from loaders.sources import read_batches
from loaders.split_files import parts_of

_ARTICLES = "articles"
_NUMBERED_ARTICLES = ARTICLE_RECORDS.append(pa.field("file", pa.int64()))

Copies = list[tuple[ArticleRecord, Path]]


@dataclass
class Counts:
    rows: Counter[str] = field(default_factory=Counter)  # by table
    skipped: Counter[str] = field(default_factory=Counter)  # by reason


class Staging:
    def __init__(self, scratch: Path, executor: Executor, reporter: Reporter) -> None:
        self._scratch, self._executor, self._reporter = scratch, executor, reporter
        self._paths: list[Path] = []
        self._article_files: list[Path] = []
        self.sources: list[Source] = []  # each with its tables
        self.counts = Counts()

    @property
    def article_records(self) -> int:
        return self.counts.rows[_ARTICLES]

    def read(self, sources: dict[Path, Source], only_pmids: NDArray[np.int64] | None = None) -> None:
        """`only_pmids` is sorted."""
        if not sources:
            return
        scratch, first = self._scratch, len(self._paths)
        self._paths += sources
        numbered = dict(enumerate(sources.items(), first))
        sizes = {number: size_on_disk(path) for number, (path, _) in numbered.items()}
        with self._reporter.step(f"Reading {counted(len(sources), 'file')}", sum(sizes.values())) as advance:
            running = {
                self._executor.submit(_stage, *numbered[number], number, scratch, only_pmids): number
                for number in sorted(sizes, key=lambda number: -sizes[number])
            }
            counts: dict[int, Counts] = {}
            shown = 0
            while running:
                for future in wait(running, timeout=0.2, return_when="FIRST_EXCEPTION").done:
                    counts[running.pop(future)] = future.result()
                partly = (_progress_file(scratch, number) for number in running.values())
                read = sum(map(sizes.__getitem__, counts))
                read += sum(int(file.read_text() or 0) for file in partly if file.exists())
                advance(read - shown)
                shown = read
        for number, (_, source) in numbered.items():
            rows = counts[number].rows
            self.counts.rows += rows
            self.counts.skipped += counts[number].skipped
            self.sources.append(source._replace(tables=tuple(sorted(rows.keys() - {_ARTICLES}))))
            if _ARTICLES in rows:
                self._article_files.append(table_file(scratch, source, _ARTICLES))

    def articles(self, *, own_documents_only: bool = False) -> Iterator[Copies]:
        """For each article, its copies and the files that they came from."""
        if not self._article_files:
            return
        with connect(self._scratch) as sql:
            view_of_files(sql, "articles", *self._article_files)
            wanted = sql.view("articles").filter("pmid IS NULL" if own_documents_only else "true")
            rows = tuples(wanted.order("id, file, line").to_arrow_reader(2_000))
            for _, copies in groupby(rows, key=lambda row: row[0]):
                yield [(ArticleRecord._make(row[:-1]), self._paths[row[-1]]) for row in copies]

    def article_columns(self, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        for file in self._article_files:
            yield from pq.ParquetFile(file).iter_batches(5_000, columns=list(names))


def size_on_disk(path: Path) -> int:
    return sum(part.stat().st_size for part in parts_of(path))


def _progress_file(scratch: Path, number: int) -> Path:
    return scratch / f"progress-{number}"


def _stage(path: Path, source: Source, number: int, scratch: Path, only_pmids: NDArray[np.int64] | None) -> Counts:
    counts = Counts()
    writers: dict[str, pq.ParquetWriter] = {}

    def write(name: str, rows: pa.Table) -> None:
        if only_pmids is not None and "pmid" in rows.column_names:
            pmids = rows["pmid"].to_numpy()
            rows = rows.filter(only_pmids.searchsorted(pmids, "right") > only_pmids.searchsorted(pmids))
            counts.skipped["rows about articles that are not loaded"] += len(pmids) - len(rows)
        if len(rows):
            if name not in writers:
                writer = pq.ParquetWriter(table_file(scratch, source, name), rows.schema, compression="zstd")
                writers[name] = stack.enter_context(writer)
            writers[name].write_table(rows)
            counts.rows[name] += len(rows)

    with ExitStack() as stack:
        for batch in read_batches(path, source.kind):
            write(_ARTICLES, table([(*record, number) for record in batch.articles], _NUMBERED_ARTICLES))
            for kind, rows in (Rows(Table.CONCEPTS, table(batch.concepts, Table.CONCEPTS.schema)), *batch.rows):
                write(kind.value, rows)
            counts.skipped += batch.skipped
            _progress_file(scratch, number).write_text(str(batch.bytes_read))
    return counts
