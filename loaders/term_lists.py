"""The lists that a ranking starts from: targets, and pairs."""

from pathlib import Path
from typing import NamedTuple

from loaders.files import InputError, open_source, tidy
from loaders.tables import Layout, read_table, split_line

MAX_LINES = 1_000_000
MAX_TERM_CHARACTERS = 1_000

_TARGET_COLUMNS = (
    *("target", "targets", "symbol", "symbols", "genesymbol", "genesymbols", "hgncsymbol", "approvedsymbol"),
    *("gene", "genes", "genename", "term", "terms", "hgncid", "geneid", "entrezid", "ensemblgeneid"),
)
_TARGETS = Layout({"target": (*_TARGET_COLUMNS, "name")}, is_enough=bool)
_PAIRS = Layout({"a": ("a",), "c": ("c",)}, is_enough=lambda fields: len(fields) == 2)


class Entry(NamedTuple):
    line: int
    text: str


def read_targets(path: Path) -> list[Entry]:
    """One term a line, or the column of a table that is headed target, symbol, gene or the like."""
    lines = ["" if line.lstrip('" ').startswith("#") else line for line in _lines(path)]
    header = _TARGETS.header_in(lines)
    # "Genes" can be a term in a list of terms; only a wider row, or an early one, is a header.
    if header and (header.width > 1 or _opens_a_block(lines, header.line)):
        rows = [(number, row["target"]) for number, row in read_table(path, lines, _TARGETS, "target")]
    else:
        # In a plain list a comma belongs to the term, as in "Receptors, CCR5".
        separator = "," if ".csv" in map(str.lower, path.suffixes) else "\t"
        filled = [(number, terms) for number, line in enumerate(lines, 1) if (terms := _terms(line, separator))]
        # A single row is a list that runs across. Otherwise the other cells are remarks.
        rows = [(number, term) for number, terms in filled for term in (terms if len(filled) == 1 else terms[:1])]
    entries = [_entry(path, number, text) for number, text in rows if text]
    if not entries:
        raise InputError(path, "the list is empty. Put one gene symbol or term a line.")
    return entries


def read_pairs(path: Path) -> list[tuple[Entry, Entry]]:
    pairs = []
    for number, row in read_table(path, _lines(path), _PAIRS, "a and c"):
        if not row["a"] or not row["c"]:
            raise InputError(path, "this row lacks a or c. Fill in both, or remove the row.", number)
        pairs.append((_entry(path, number, row["a"]), _entry(path, number, row["c"])))
    if not pairs:
        raise InputError(path, "the table has no rows. Put one pair a row, under the header a,c.")
    return pairs


def _lines(path: Path) -> list[str]:
    lines: list[str] = []
    with open_source(path) as source:
        for line in source.lines():
            if len(lines) == MAX_LINES:
                raise InputError(path, f"a list may have {MAX_LINES:,} lines. Split it.", MAX_LINES + 1)
            lines.append(line)
    return lines


def _opens_a_block(lines: list[str], number: int) -> bool:
    return number == 1 or not lines[number - 2].strip()


def _terms(line: str, separator: str) -> list[str]:
    """A row's cells. A number counts, as a gene id, only where nothing else does."""
    cells = [text for cell in split_line(line, separator) if (text := tidy(cell).strip(",;"))]
    return [cell for cell in cells if any(map(str.isalpha, cell.replace("e-", "")))] or cells[:1]


def _entry(path: Path, line: int, text: str) -> Entry:
    if len(text) > MAX_TERM_CHARACTERS:
        raise InputError(path, f"a term may have {MAX_TERM_CHARACTERS:,} characters. Put one a line.", line)
    return Entry(line, text)
