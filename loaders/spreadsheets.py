"""An Excel workbook as tab-separated text, one line for each row of the sheet that holds the table."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from typing import BinaryIO
from zipfile import ZipFile

import python_calamine as calamine

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
HEAD_ROWS = 60
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,7})(\d{1,10})"[^>]*(?<!/)>')


class WorkbookError(Exception):
    pass


def require_size(archive: ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise WorkbookError(f"a workbook may unpack to {MAX_UNPACKED_BYTES // 10**6} MB. Save the sheet as CSV UTF-8.")
    # A sheet is read as a full rectangle, so one stray cell in a far corner would exhaust the memory.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            columns, rows = 0, 0
            with archive.open(name) as sheet:
                while cells := sheet.read(1 << 22):
                    found = _FILLED_CELL.findall(cells)
                    columns = max([columns, *map(_column_number, {letters for letters, _ in found})])
                    rows = max(rows, int(found[-1][1])) if found else rows
            if columns * rows > MAX_CELLS:
                raise WorkbookError(
                    f"a sheet may span {MAX_CELLS:,} cells, and one has {rows:,} rows of {columns:,}. "
                    "Delete the stray cells, or save the sheet as CSV UTF-8."
                )


def table_text(file: BinaryIO, is_wanted: Callable[[str], bool] | None) -> BinaryIO:
    """Of several sheets, the one whose first lines `is_wanted` accepts, or else the only one with a table."""
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except calamine.PasswordError:
        raise WorkbookError("the workbook has a password. Save a copy without one.") from None
    except calamine.CalamineError:
        raise WorkbookError("the workbook is cut short or damaged. Save it again.") from None
    sheets = [sheet for sheet in sheets if sheet.end]
    if is_wanted:
        sheets = [sheet for sheet in sheets if is_wanted("".join(islice(_lines(sheet), HEAD_ROWS)))] or sheets
    else:
        sheets = [sheet for sheet in sheets if sheet.width > 1] or sheets
    if len(sheets) > 1:
        names = ", ".join(repr(sheet.name) for sheet in sheets[:10])
        raise WorkbookError(f"any of the sheets {names} may be the table. Hide the others, or save each as a file.")
    text = io.BytesIO()
    text.writelines(line.encode() for sheet in sheets for line in _lines(sheet))
    text.seek(0)
    return text


def _lines(sheet: calamine.CalamineSheet) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line, delimiter="\t", lineterminator="\n")
    for row in sheet.iter_rows(preserve_errors=True):
        writer.writerow(map(_text, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as Excel shows it: no ".0", and no rounding noise
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime):
        return cell.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else " ".join(str(cell).split())


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
