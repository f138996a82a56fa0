"""Delimited tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from loaders.files import MAX_LINE_CHARACTERS, InputError, tidy

SEPARATORS = "\t,;|"
HEADER_SEARCH_LINES = 50

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    width: int
    columns: dict[str, int]  # field -> position


@dataclass(frozen=True)
class Layout:
    """The fields of a table, each with the column names that mean it, best first."""

    names: Mapping[str, tuple[str, ...]]
    is_enough: Callable[[set[str]], bool]

    def header_in(self, lines: Iterable[str]) -> Header | None:
        for number, line in enumerate(islice(lines, HEADER_SEARCH_LINES), 1):
            readings = [self._read_header(number, line, separator) for separator in SEPARATORS]
            best = max(readings, key=lambda header: len(header.columns))
            if self.is_enough(set(best.columns)):
                return best
        return None

    def _read_header(self, number: int, line: str, separator: str) -> Header:
        cells = [re.sub(r"[\W_]", "", cell).lower() for cell in split_line(line[:50_000], separator)]
        columns = {}
        for field, names in self.names.items():
            name = next((name for name in names if name in cells), None)
            if name:
                columns[field] = cells.index(name)
        return Header(number, separator, len(cells), columns)


def split_line(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def read_table(path: Path, lines: Iterable[str], layout: Layout, wanted: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the line number and the fields of each row that is not empty."""
    lines = iter(lines)
    head = list(islice(lines, HEADER_SEARCH_LINES))
    header = layout.header_in(head)
    if header is None:
        raise InputError(path, f"no header row was found. Name the columns {wanted}.", 1)
    header_cells = split_line(head[header.line - 1], header.separator)
    for number, cells in _rows(path, chain(head[header.line :], lines), header):
        if cells == header_cells or not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[header.width :])):
            problem = (
                f"this row has {len(cells)} cells and the header has {header.width}. "
                f"Put double quotes around text that contains {header.separator!r}."
            )
            raise InputError(path, problem, number)
        cells += [""] * (header.width - len(cells))
        yield number, {field: tidy(cells[position]) for field, position in header.columns.items()}


def _rows(path: Path, lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    # Strict, because an unclosed quote would otherwise swallow the rows after it.
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            yield number, cells
            number = header.line + reader.line_num + 1
    except csv.Error:
        problem = 'a quoted cell does not end at a separator. Quote the whole cell, and write a quote in it as "".'
        raise InputError(path, problem, number) from None
