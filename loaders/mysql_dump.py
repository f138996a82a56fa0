"""The rows that a MySQL dump inserts. The SQL is never run."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa

from loaders.files import InputError, SourceFile
from loaders.large_tables import Dialect, blocks

_STRING = rb"'(?:[^'\\]++|\\.)*+'"
_ROW = re.compile(rb"\(((?:[^'()]++|" + _STRING + rb")*+)\)")
_NAME = rb"(?:`?\w+`?\.)?`?(\w+)`?"
_CREATE = re.compile(rb"CREATE TABLE (?:IF NOT EXISTS )?" + _NAME + rb"\s*\(", re.IGNORECASE)
_INSERT = re.compile(rb"(?:INSERT|REPLACE)(?: IGNORE)? INTO " + _NAME + rb"\s*(?:\(([^)]*)\))?\s*VALUES", re.IGNORECASE)
_COLUMN = re.compile(rb"(?:^|,)\s*`(\w+)`")
_SPACING = re.compile(rb"(" + _STRING + rb")|\s+")
_ESCAPED_CONTROL = re.compile(rb"\\(?:(\\)|[nrt0Z])")  # a fixed first byte makes the search many times faster
_VALUES = Dialect(",", quote="'", escape="\\")


def tables_in(head: str) -> set[str]:
    text = head.encode()
    return {found[1].decode().upper() for pattern in (_CREATE, _INSERT) for found in pattern.finditer(text)}


def inserted_rows(source: SourceFile, usual_columns: Mapping[str, str]) -> Iterator[tuple[str, pa.Table]]:
    """Rows as text, with their table's name. `usual_columns` has the wanted tables, for a dump that lists none."""
    declared: dict[str, list[str]] = {}
    creating = inserting = ""
    number = 0
    for first_line, block in blocks(source):
        waiting: dict[tuple[str, tuple[str, ...]], tuple[int, list[bytes]]] = {}
        for number, line in enumerate(block.split(b"\n"), first_line):
            line = line.strip()
            if found := _CREATE.match(line):
                creating, line = found[1].decode().upper(), line[found.end() :]
                declared[creating] = []
            elif found := _INSERT.match(line):
                if inserting:
                    raise _cut_short(source.path, number - 1)
                inserting, line = found[1].decode().upper(), line[found.end() :]
                columns = tuple(re.findall(r"\w+", (found[2] or b"").decode().upper()) or declared.get(inserting, []))
            if creating:
                declared[creating] += [name.decode().upper() for name in _COLUMN.findall(line)]
            elif inserting in usual_columns:
                waiting.setdefault((inserting, columns), (number, []))[1].extend(_rows(line, source.path, number))
            if line.endswith(b";"):
                creating = inserting = ""
        for (table, names), (line_number, rows) in waiting.items():
            if rows:
                yield table, _parsed(rows, list(names), usual_columns[table].split(), source.path, line_number)
    if inserting:
        raise _cut_short(source.path, number - block.endswith(b"\n"))


def _rows(values: bytes, path: Path, line: int) -> list[bytes]:
    if not (rows := _packed_rows(values.strip())):
        pieces = _ROW.split(values)
        if b"".join(pieces[::2]).strip(b",; \t"):
            raise _cut_short(path, line)
        rows = pieces[1::2]
    if rows and re.match(rb"\s|[^,]*,\s", rows[0]):  # some tools put a space after each comma
        return [_SPACING.sub(rb"\1", row) for row in rows]
    return rows


def _packed_rows(values: bytes) -> list[bytes]:
    """mysqldump's own layout splits far sooner without a pattern, unless a text holds its separator."""
    if not (values.startswith(b"(") and values.endswith(b");") and b"),(" in values) or b"), (" in values:
        return []
    unescaped = values.replace(b"\\\\", b"").replace(b"\\'", b"") if b"\\" in values else values
    cuts_a_text = any(row.count(b"'") % 2 for row in unescaped.split(b"),("))
    return [] if cuts_a_text else values[1:-2].split(b"),(")


def _parsed(rows: list[bytes], names: list[str], usual: list[str], path: Path, line: int) -> pa.Table:
    text = _ESCAPED_CONTROL.sub(lambda found: found[0] if found[1] else b" ", b"\n".join(rows))
    try:
        columns = _VALUES.parse(text, path, line, (len(names),) if names else tuple(range(1, len(usual) + 1)))
    except InputError:
        problem = "an INSERT from here on has rows that do not fit its table. Get the file again."
        raise InputError(path, problem, line) from None
    return pa.table(dict(zip(names or usual, columns, strict=False)))


def _cut_short(path: Path, line: int) -> InputError:
    return InputError(path, "this INSERT is cut short or damaged. Get the file again.", line)
