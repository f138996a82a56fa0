"""Delimited tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from loaders.files import MAX_LINE_CHARACTERS, InputError, tidy

SEPARATORS = "\t,;|"
HEADER_SEARCH_LINES = 50
MAX_COLUMNS = 5_000
# What R, pandas and spreadsheets write for "no value".
_MISSING = re.compile(r"|na|<na>|n/a|nan|null|none|-+|n\.d\.|#n/a|#[a-z/0]+[!?]", re.IGNORECASE)
_CODE_FENCE = re.compile(r"```\w*\s*")

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    cells: list[str]
    columns: dict[str, int]  # field -> position


@dataclass(frozen=True)
class Layout:
    """The fields of a table, each with the column names that mean it, best first."""

    names: Mapping[str, tuple[str, ...]]
    is_enough: Callable[[set[str]], bool]

    def header_in(self, lines: Iterable[str]) -> Header | None:
        return next(self.headers_in(lines), None)

    def headers_in(self, lines: Iterable[str]) -> Iterator[Header]:
        """Each of the first lines that could be the header."""
        for number, line in enumerate(islice(lines, HEADER_SEARCH_LINES), 1):
            readings = [self._read_header(number, line, separator) for separator in SEPARATORS]
            best = max(readings, key=lambda header: (len(header.columns), len(header.cells)))
            if self.is_enough(set(best.columns)):
                yield best

    def _read_header(self, number: int, line: str, separator: str) -> Header:
        cells = split_line(line, separator)
        keys = [re.sub(r"[\W_]", "", cell[:100]).lower() for cell in cells[:MAX_COLUMNS]]
        columns = {}
        for field, names in self.names.items():
            name = next((name for name in names if name in keys), None)
            if name:
                columns[field] = keys.index(name)
        return Header(number, separator, cells, columns)


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def cell_text(cell: str) -> str:
    """A cell tidied, with its accents joined to their letters, which macOS stores apart."""
    return unicodedata.normalize("NFC", tidy(cell))


def is_missing(text: str) -> bool:
    return _MISSING.fullmatch(text) is not None


def is_code_fence(line: str) -> bool:
    return _CODE_FENCE.fullmatch(line) is not None


def read_table(path: Path, lines: Iterable[str], layout: Layout, wanted: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the fields of each row that is not empty."""
    lines = iter(lines)
    head = list(islice(lines, HEADER_SEARCH_LINES))
    header = require_header(path, layout.header_in(head), wanted)
    for number, cells in rows_under(path, chain(head[header.line :], lines), header):
        yield number, {field: cell_text(cells[position]) for field, position in header.columns.items()}


def require_header(path: Path, header: Header | None, wanted: str) -> Header:
    if header is None:
        raise InputError(path, f"no header row was found. Name the columns {wanted}.", 1)
    return header


def rows_under(path: Path, lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells of each row that is not empty. `lines` begin after the header."""
    width = len(header.cells)
    if width > MAX_COLUMNS:
        raise InputError(path, f"a table may have {MAX_COLUMNS:,} columns. Remove some.", header.line)
    for number, cells in _rows(path, lines, header):
        # Files joined into one repeat their header, and their byte order mark.
        is_header = cells[1:] == header.cells[1:] and [c.strip('\ufeff"') for c in cells[:1]] == header.cells[:1]
        if is_header or not any(map(str.strip, cells)) or (len(cells) == 1 and is_code_fence(cells[0])):
            continue
        if any(map(str.strip, cells[width:])):
            problem = (
                f"this row has {len(cells)} cells and the header has {width}. "
                f"Name every column, and put double quotes around text that contains {header.separator!r}."
            )
            raise InputError(path, problem, number)
        yield number, cells[:width] + [""] * (width - len(cells))


def _rows(path: Path, lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    latest = ""

    def remembered() -> Iterator[str]:
        nonlocal latest
        for latest in lines:  # noqa: UP028
            yield latest

    # Strict, because an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(remembered(), delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        number = header.line + reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Many programs write tabs with no quoting, and a title may begin with a quotation.
            is_one_line = header.line + reader.line_num == number
            if header.separator != "\t" or not is_one_line or latest.count('"') % 2:
                problem = (
                    'a quoted cell does not end at a separator. Quote the whole cell, and write a quote in it as "".'
                )
                raise InputError(path, problem, number) from None
            yield number, latest.rstrip("\r\n").split("\t")
