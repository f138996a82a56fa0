"""Delimited files of many millions of rows, parsed by Arrow a block at a time."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from loaders.files import InputError, SourceFile
from loaders.records import Skipped

BLOCK_BYTES = 8 * 2**20
MAX_ROW_BYTES = 64 * 2**20
WHOLE_NUMBER = r"^\d{1,18}$"

_CONTROLS_AS_SPACES = bytes(32 if byte < 32 and byte not in b"\t\n" else byte for byte in range(256))


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = ""
    escape: str = ""
    row_start: bytes = b""  # a pattern, where a quoted field may hold a line end
    closed: bool = False  # a row ends with a separator

    def parse(self, block: bytes, path: Path, line: int, widths: tuple[int, ...]) -> list[pa.ChunkedArray]:
        """The columns of some rows, as text. `line` is that of the first row; the last width is the usual one."""
        faults: list[csv.InvalidRow] = []

        def stop_at(row: csv.InvalidRow) -> str:
            if not row.text.strip():
                return "skip"
            faults.append(row)
            return "error"

        options = csv.ParseOptions(
            delimiter=self.separator,
            quote_char=self.quote or False,
            escape_char=self.escape or False,
            newlines_in_values=bool(self.quote),
            invalid_row_handler=stop_at,
        )
        for width in reversed(widths):
            names = [str(number) for number in range(width + self.closed)]
            try:
                return csv.read_csv(  # type: ignore[no-any-return]
                    pa.BufferReader(block),
                    csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                    options,
                    csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
                ).columns
            except pa.ArrowInvalid:
                if not faults:
                    raise
        fault = max(faults, key=lambda row: row.number)
        found = fault.actual_columns - (self.closed and fault.text.endswith(self.separator))
        expected = fault.expected_columns - self.closed
        shape = f"has {found} fields, not {expected}" if found != expected else f"does not end in {self.separator}"
        problem = f"this row {shape}. The file is cut short or damaged, or a part of it is missing. Get it again."
        place = (b"\n" + block + b"\n").find(b"\n" + fault.text.encode() + b"\n")
        raise InputError(path, problem, line + block.count(b"\n", 0, max(place, 0)))


def blocks(source: SourceFile, row_start: bytes = b"") -> Iterator[tuple[int, bytes]]:
    """Runs of whole rows, each with the number of its first line. A stray byte becomes U+FFFD."""
    starts_row = re.compile(row_start).match
    line, pending = 1, b""
    while True:
        chunk = source.stream.read(BLOCK_BYTES)
        pending += chunk
        end = pending.rfind(b"\n") + 1 if chunk else len(pending)
        while chunk and end and not starts_row(pending, end):
            end = pending.rfind(b"\n", 0, end - 1) + 1
        if end:
            text, pending = pending[:end].decode("utf-8-sig", errors="replace").encode(), pending[end:]
            if text.strip():
                yield line, text.replace(b"\r\n", b"\n").translate(_CONTROLS_AS_SPACES)
            line += text.count(b"\n")
        if len(pending) > MAX_ROW_BYTES:
            raise InputError(source.path, f"a row may hold {MAX_ROW_BYTES:,} bytes. Check the file's kind.", line)
        if not chunk:
            return


def read_columns(source: SourceFile, dialect: Dialect, names: str, *other_widths: int) -> Iterator[pa.Table]:
    """The rows of a file that has no header. `names` lists its columns."""
    columns = names.split()
    widths = (*other_widths, len(columns))
    for line, block in blocks(source, dialect.row_start):
        parsed = dialect.parse(block, source.path, line, widths)
        widths = (len(parsed) - dialect.closed,)
        yield pa.table(dict(zip(columns, parsed, strict=False)))


def matching(rows: pa.Table, patterns: Mapping[str, str], reason: str) -> tuple[pa.Table, Skipped]:
    """The rows whose columns match their patterns, and the count of the rest."""
    fits = pa.scalar(True)
    for name, pattern in patterns.items():
        fits = pc.and_(fits, pc.match_substring_regex(rows[name], pattern))
    return where(rows, fits, reason)


def where(rows: pa.Table, wanted: pa.ChunkedArray, reason: str) -> tuple[pa.Table, Skipped]:
    kept = rows.filter(wanted)
    return kept, Skipped(reason, len(rows) - len(kept))
