"""The kinds of source file: telling them apart, and reading one as batches."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from loaders import documents, hgnc, mesh, nbib, pubmed_xml
from loaders.files import InputError, SourceFile, open_source
from loaders.records import Batch, Record

BATCH_RECORDS = 5_000
HEAD_BYTES = 16_384


class Format(NamedTuple):
    recognises: Callable[[str], bool]
    read: Callable[[SourceFile], Iterator[Record]]


FORMATS = {
    "pubmed": Format(pubmed_xml.recognises, pubmed_xml.read),
    "mesh": Format(mesh.recognises_descriptors, mesh.read_descriptors),
    "mesh-supplementary": Format(mesh.recognises_supplementary, mesh.read_supplementary),
    "nbib": Format(nbib.recognises, nbib.read),
    "hgnc": Format(hgnc.recognises, hgnc.read),
    "documents": Format(documents.recognises, documents.read),
}


class Sources(NamedTuple):
    formats: dict[Path, str]
    ignored: list[Path]  # files inside a folder that are of no known kind


def find_sources(paths: Iterable[Path], forced_format: str | None = None) -> Sources:
    sources = Sources({}, [])
    for path in paths:
        recognised = {file: forced_format or _recognise(file) for file in _files_under(path)}
        if not any(recognised.values()):
            raise InputError(
                path,
                "nothing here is a source that kg reads: PubMed XML, .nbib, MeSH XML, the HGNC set, or a UTF-8 "
                "table with the columns id (or pmid), title, abstract and year. --as names the kind.",
            )
        for file, name in recognised.items():
            if name:
                sources.formats[file] = name
            else:
                sources.ignored.append(file)
    return sources


def read_batches(path: Path, format_name: str) -> Iterator[Batch]:
    with open_source(path) as source:
        batch = Batch()
        for count, record in enumerate(FORMATS[format_name].read(source), 1):
            batch.add(record)
            if count % BATCH_RECORDS == 0:
                batch.bytes_read = 0 if source.on_disk.closed else source.on_disk.tell()
                yield batch
                batch = Batch()
        yield batch


def _files_under(path: Path) -> list[Path]:
    if not path.is_dir():
        if path.exists() and not path.is_file():
            raise InputError(path, "a pipe or device cannot be loaded. Save its content as a file.")
        return [path]
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


def _recognise(path: Path) -> str | None:
    with open_source(path) as source:
        head = source.stream.read(HEAD_BYTES).decode("utf-8-sig", errors="replace")
    return next((name for name, candidate in FORMATS.items() if candidate.recognises(head)), None)
