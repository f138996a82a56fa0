"""The kinds of source file: telling them apart, and reading one as batches."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

from loaders import corrections, documents, hgnc, icite, mesh, nbib, pubmed_xml, pubtator, ris, semmeddb, umls
from loaders.files import InputError, SourceFile, open_source
from loaders.records import Batch, Record, Skipped
from loaders.split_files import open_parts, parts_of

BATCH_RECORDS = 5_000
HEAD_BYTES = 16_384


class Format(NamedTuple):
    recognises: Callable[[str], bool]
    read: Callable[[SourceFile], Iterator[Record]]
    is_large: bool = False  # it covers all of PubMed or UMLS, and can be cut down to a corpus


def _unused(source: SourceFile) -> Iterator[Record]:
    yield Skipped("files that kg has no use for (SemMedDB's PREDICATION_AUX, iCite's single citations)")


# A file is of the first kind that recognises it.
FORMATS = {
    "pubmed": Format(pubmed_xml.recognises, pubmed_xml.read),
    "mesh": Format(mesh.recognises_descriptors, mesh.read_descriptors),
    "mesh-supplementary": Format(mesh.recognises_supplementary, mesh.read_supplementary),
    "nbib": Format(nbib.recognises, nbib.read),
    "ris": Format(ris.recognises, ris.read),
    "pubtator": Format(pubtator.recognises_articles, pubtator.read_articles),
    "pubtator-relations": Format(pubtator.recognises_relations, pubtator.read_relations, is_large=True),
    "pubtator-annotations": Format(pubtator.recognises_annotations, pubtator.read_annotations, is_large=True),
    "mrconso": Format(umls.recognises_names, umls.read_names, is_large=True),
    "mrsty": Format(umls.recognises_types, umls.read_types, is_large=True),
    "mrrel": Format(umls.recognises_hierarchy, umls.read_hierarchy, is_large=True),
    "mrcui": Format(umls.recognises_merges, umls.read_merges),
    "semmeddb-sql": Format(semmeddb.recognises_dump, semmeddb.read_dump, is_large=True),
    "hgnc": Format(hgnc.recognises, hgnc.read),
    "icite": Format(icite.recognises, icite.read, is_large=True),
    "corrections": Format(corrections.recognises, corrections.read),
    "documents": Format(documents.recognises, documents.read),
    "unused": Format(lambda head: semmeddb.recognises_unused(head) or icite.recognises_unused(head), _unused),
    "semmeddb": Format(semmeddb.recognises, semmeddb.read, is_large=True),
}


class Sources(NamedTuple):
    formats: dict[Path, str]  # a split file goes by its first part
    ignored: list[Path]  # files inside a folder that are of no known kind


def find_sources(paths: Iterable[Path], forced_format: str | None = None) -> Sources:
    sources = Sources({}, [])
    for path in paths:
        files = dict.fromkeys(parts_of(file)[0] for file in _files_under(path))
        recognised = {file: forced_format or _recognise(file, in_folder=path.is_dir()) for file in files}
        if not any(recognised.values()):
            raise InputError(
                path,
                "nothing here is a source that kg reads: PubMed XML, .nbib, RIS, MeSH XML, the HGNC set, UMLS, "
                "SemMedDB, PubTator, iCite, corrections, or a UTF-8 table with the columns id (or pmid), title, "
                "abstract and year. --as names the kind.",
            )
        for file, name in recognised.items():
            if name:
                sources.formats[file] = name
            else:
                sources.ignored.append(file)
    return sources


def read_batches(path: Path, format_name: str) -> Iterator[Batch]:
    with open_parts(parts_of(path), FORMATS[format_name].recognises) as source:
        batch = Batch()
        for count, record in enumerate(FORMATS[format_name].read(source), 1):
            batch.add(record)
            if batch.rows or count % BATCH_RECORDS == 0:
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


def _recognise(path: Path, *, in_folder: bool) -> str | None:
    try:
        with open_source(path, lambda head: _kind_of(head) is not None) as source:
            return _kind_of(source.stream.read(HEAD_BYTES).decode("utf-8-sig", errors="replace"))
    except InputError:
        if in_folder and path.suffix.lower() == ".zip" and is_zipfile(path):
            return None  # an archive of many files, often beside what was unpacked from it
        raise


def _kind_of(head: str) -> str | None:
    return next((name for name, candidate in FORMATS.items() if candidate.recognises(head)), None)
