"""A table of documents: id or pmid, title, abstract, year."""

import re
from collections.abc import Iterator
from pathlib import Path

from loaders.citation import earliest_year, parse_pmid, within_limit
from loaders.files import InputError, SourceFile
from loaders.records import ArticleRecord, Record, Skipped, pubmed_id
from loaders.tables import Layout, read_table

MAX_ID_CHARACTERS = 500
LAYOUT = Layout(
    names={
        "pmid": ("pmid", "pubmedid"),
        "id": ("id", "docid", "documentid"),
        "title": ("title", "articletitle"),
        "abstract": ("abstract", "abstracttext", "text"),
        "year": ("year", "publicationyear", "pubyear", "date", "publicationdate"),
        "version": ("version",),
    },
    is_enough=lambda fields: bool(fields & {"pmid", "id"} and fields & {"title", "abstract"}),
)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "n.d."}
_PUBMED_ID = re.compile(r"pmid:?\s*\d+", re.IGNORECASE)


def recognises(head: str) -> bool:
    return LAYOUT.header_in(head.splitlines()) is not None


def read(source: SourceFile) -> Iterator[Record]:
    path = source.path
    for line, row in read_table(path, source.lines(), LAYOUT, "id (or pmid), title, abstract and year"):
        title, abstract = row.get("title", ""), _value(row, "abstract")
        if not title and not abstract:
            yield Skipped("rows with no title and no abstract")
            continue
        own_id = row.get("id", "")
        pmid_text = _value(row, "pmid") or (own_id if _PUBMED_ID.fullmatch(own_id) else "")
        pmid = parse_pmid(pmid_text, path, line) if pmid_text else None
        if pmid is None and not 0 < len(own_id) <= MAX_ID_CHARACTERS:
            problem = f"this row needs a pmid, or an id of up to {MAX_ID_CHARACTERS} characters."
            raise InputError(path, problem, line)
        record = ArticleRecord(
            id=own_id if pmid is None else pubmed_id(pmid),
            pmid=pmid,
            title=title,
            abstract=abstract,
            year=_year(_value(row, "year"), path, line),
            headings=[],
            version=_version(_value(row, "version"), path, line) if pmid is None else 1,
            line=line,
        )
        yield within_limit(record, path, line)


def _value(row: dict[str, str], field: str) -> str:
    text = row.get(field, "")
    return "" if text.lower() in _MISSING else text


def _year(text: str, path: Path, line: int) -> int | None:
    year = earliest_year(re.sub(r"^([12])[,. ](\d{3})$", r"\1\2", text))
    if text and year is None:
        raise InputError(path, f"{text[:40]!r} has no four-digit year. Write one, or empty the cell.", line)
    return year


def _version(text: str, path: Path, line: int) -> int:
    found = re.fullmatch(r"(\d{1,9})(\.0+)?", text or "1")
    if not found:
        raise InputError(path, f"{text[:40]!r} is not a version. Give a whole number.", line)
    return int(found[1])
