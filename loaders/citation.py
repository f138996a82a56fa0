"""Rules that the readers of articles share."""

import re
from pathlib import Path

from loaders.files import InputError
from loaders.records import ArticleRecord

MAX_TEXT_CHARACTERS = 500_000
DOI_PREFIX, DIGEST_PREFIX = "DOI:", "RIS:"

_YEAR = re.compile(r"(?<!\d)(1[5-9]|2[01])\d\d")
# Spreadsheets write whole numbers as 123.0, 12,345 or 12 345.
_PMID = re.compile(r"(?:pmid:?\s*)?(\d{1,12}|\d{1,3}(?:[, ]\d{3}){1,3})(?:[.,]0{1,2})?", re.IGNORECASE)
_NO_TITLE = re.compile(r"\[?not available\]?\.?", re.IGNORECASE)


def earliest_year(*dates: str | None) -> int | None:
    """The smallest of the first four-digit years in these dates."""
    return min((int(found[0]) for date in dates if date and (found := _YEAR.search(date))), default=None)


def parse_pmid(text: str, path: Path, line: int | None) -> int:
    found = _PMID.fullmatch(text.strip())
    if not found:
        raise InputError(path, f"{text[:40]!r} is not a PMID. Give a whole number.", line)
    return int(re.sub(r"\D", "", found[1]))


def names_a_paper(article_id: str) -> bool:
    """Whether an id without a PMID comes from the paper itself, so that copies which differ are still one paper."""
    return article_id.startswith((DOI_PREFIX, DIGEST_PREFIX))


def best_title(*titles: str) -> str:
    return next((title for title in titles if title and not _NO_TITLE.fullmatch(title)), "")


def within_limit(record: ArticleRecord, path: Path, line: int | None) -> ArticleRecord:
    if len(record.title) + len(record.abstract) > MAX_TEXT_CHARACTERS:
        problem = f"a document may hold {MAX_TEXT_CHARACTERS:,} characters. Split this one into several."
        raise InputError(path, problem, line)
    return record
