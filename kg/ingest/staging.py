"""Reading every source into scratch files first, so that a bad file stops a load before it writes."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kg.progress import Reporter, counted
from kg.store import counting
from kg.store.tables import ARTICLE_RECORDS, CONCEPT_RECORDS, table
from loaders.records import ArticleRecord, ConceptRecord
from loaders.sources import read_batches

_NUMBERED_ARTICLES = ARTICLE_RECORDS.append(pa.field("file", pa.int64()))

Copies = list[tuple[ArticleRecord, Path]]


@dataclass
class FileCounts:
    articles: int = 0
    concepts: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class Staging:
    def __init__(self, formats: dict[Path, str], scratch: Path, executor: Executor, reporter: Reporter) -> None:
        self._paths = list(formats)
        self._scratch = scratch
        sizes = [path.stat().st_size for path in formats]
        with reporter.step(f"Reading {counted(len(formats), 'file')}", sum(sizes)) as advance:
            largest_first = sorted(range(len(sizes)), key=lambda number: -sizes[number])
            running = {
                executor.submit(_stage, self._paths[number], formats[self._paths[number]], number, scratch): number
                for number in largest_first
            }
            self.counts = [FileCounts() for _ in sizes]
            finished_bytes = shown = 0
            while running:
                for future in wait(running, timeout=0.2, return_when="FIRST_EXCEPTION").done:
                    number = running.pop(future)
                    self.counts[number] = future.result()
                    finished_bytes += sizes[number]
                partly = (_progress_file(scratch, number) for number in running.values())
                read = finished_bytes + sum(int(file.read_text() or 0) for file in partly if file.exists())
                advance(read - shown)
                shown = read

    def concepts(self) -> Iterator[ConceptRecord]:
        for number, counts in enumerate(self.counts):
            if counts.concepts:
                for batch in pq.ParquetFile(self._scratch / f"concepts-{number}.parquet").iter_batches():
                    yield from map(ConceptRecord, *(column.to_pylist() for column in batch))

    def articles(self, *, own_documents_only: bool = False) -> Iterator[Copies]:
        """For each article, its copies and the files that they came from."""
        files = [str(self._scratch / f"articles-{n}.parquet") for n, c in enumerate(self.counts) if c.articles]
        if not files:
            return
        with counting.connect(self._scratch) as sql:
            wanted = sql.read_parquet(files).filter("pmid IS NULL" if own_documents_only else "true")
            batches = wanted.order("id, file, line").to_arrow_reader(2_000)
            rows = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch), strict=True))
            for _, copies in groupby(rows, key=lambda row: row[0]):
                yield [(ArticleRecord._make(row[:-1]), self._paths[row[-1]]) for row in copies]


def _progress_file(scratch: Path, number: int) -> Path:
    return scratch / f"progress-{number}"


def _stage(path: Path, format_name: str, number: int, scratch: Path) -> FileCounts:
    counts = FileCounts()
    with ExitStack() as stack:
        articles, concepts = (
            stack.enter_context(pq.ParquetWriter(scratch / f"{name}-{number}.parquet", schema))
            for name, schema in (("articles", _NUMBERED_ARTICLES), ("concepts", CONCEPT_RECORDS))
        )
        for batch in read_batches(path, format_name):
            articles.write_table(table([(*record, number) for record in batch.articles], _NUMBERED_ARTICLES))
            concepts.write_table(table(batch.concepts, CONCEPT_RECORDS))
            counts.articles += len(batch.articles)
            counts.concepts += len(batch.concepts)
            counts.skipped += batch.skipped
            _progress_file(scratch, number).write_text(str(batch.bytes_read))
    return counts
