"""Zips and workbooks."""

import gzip
import random
from contextlib import suppress
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest

from loaders import spreadsheets
from loaders.files import InputError, open_source
from loaders.sources import find_sources, read_batches
from loaders.term_lists import read_targets
from tests.support import write

GENES = [["gene", "fold"], ["APOE", 0.1 + 0.2], [348, 2]]


def text_in(path):
    with open_source(path) as source:
        return "".join(source.lines())


def zipped(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "members",
    [
        {"a.txt": "APOE\n"},
        {"d/": "", "d/a.txt": "APOE\n", "__MACOSX/d/._a.txt": "x"},
        {"a.gz": gzip.compress(b"APOE\n")},
    ],
    ids=["plain", "macos", "gzip"],
)
def test_a_zip_of_one_file_is_that_file(tmp_path, members):
    assert text_in(zipped(tmp_path / "a.zip", members)) == "APOE\n"


def test_a_zip_of_several_files_is_refused_and_a_word_file_is_ignored(tmp_path):
    letter, table = zipped(tmp_path / "a.docx", {"a": "", "b": ""}), write(tmp_path / "b.csv", "id,title\n1,t\n")
    assert find_sources([tmp_path]) == ({table: "documents"}, [letter])
    with pytest.raises(InputError, match="holds 2 files"):
        text_in(zipped(tmp_path / "a.zip", {"a": "", "b": ""}))


def test_a_sheet_keeps_its_row_numbers_and_shows_cells_as_excel_does(tmp_path):
    rows = [[], [], *([None, *row] for row in GENES), [], [None, date(2021, 9, 9), 'a\n"b"'], [None, "#N/A", True]]
    assert read_targets(workbook(tmp_path / "a.xlsx", genes=rows)) == [
        (4, "APOE", {"fold": "0.3"}),
        (5, "348", {"fold": "2"}),
        (7, "2021-09-09", {"fold": 'a "b"'}),
        (8, "#N/A", {"fold": "TRUE"}),
    ]


def test_a_workbook_of_documents_is_recognised_behind_its_notes(tmp_path):
    rows = [["PMID", "Title", "Year"], [31234567, "Tea", date(1999, 12, 31)]]
    path = workbook(tmp_path / "a.xlsx", notes=[["Exported today"]], papers=rows)
    (batch,) = read_batches(path, find_sources([path]).formats[path])
    assert [record[:5] for record in batch.articles] == [("PMID:31234567", 31234567, "Tea", "", 1999)]


def test_a_sheet_is_chosen_only_if_no_other_could_be_meant(tmp_path):
    path = workbook(tmp_path / "a.xlsx", notes=[["made by", "me"]], hidden=GENES[:2], up=GENES)
    assert [entry.text for entry in read_targets(path)] == ["APOE", "348"]
    with pytest.raises(InputError, match="sheets 'up', 'down' may be"):
        read_targets(workbook(path, up=GENES, down=GENES))


def test_a_workbook_past_the_limits_is_refused(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "APOE"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="1,048,576 rows of 16,384"):
        text_in(tmp_path / "a.xlsx")
    monkeypatch.setattr(spreadsheets, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(InputError, match="may unpack to"):
        text_in(workbook(tmp_path / "a.xlsx", genes=GENES))


@pytest.mark.parametrize("name", ["a.xlsx", "a.zip"])
def test_a_damaged_file_is_refused_and_never_misread(tmp_path, name):
    path = tmp_path / name
    whole = (workbook(path, genes=GENES) if name == "a.xlsx" else zipped(path, {"a": "APOE\nAPP\n" * 99})).read_bytes()
    expected, rng = text_in(path), random.Random(0)
    for _ in range(150):
        place = rng.randrange(4, len(whole))
        path.write_bytes(whole[:place])
        with pytest.raises(InputError, match="cut short"):
            text_in(path)
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << rng.randrange(8)]) + whole[place + 1 :])
        with suppress(InputError):
            assert text_in(path) == expected
