"""What a notebook has at hand, as the workspace takes it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from kg.errors import KgError
from kg.workspace import StrPath

Term = str | Iterable[str]  # a name, synonym, abbreviation or id; several are pooled as one
TermList = StrPath | Iterable[str]  # a file, or the terms themselves, such as a DataFrame's column


def listed(terms: Term) -> list[str]:
    if isinstance(terms, pd.DataFrame):
        raise KgError("Give one column of the DataFrame, such as table['gene'].")
    return [terms] if isinstance(terms, str) else [_text(term) for term in terms]


def term_list(terms: TermList | None) -> StrPath | list[str] | None:
    return terms if terms is None or isinstance(terms, str | PathLike) else listed(terms)


@contextmanager
def as_file(table: StrPath | pd.DataFrame | None) -> Iterator[StrPath | None]:
    """A DataFrame goes through the same reader as a file, so that both give the same result."""
    if not isinstance(table, pd.DataFrame):
        yield table
        return
    with TemporaryDirectory() as folder:
        path = Path(folder, "DataFrame.csv")
        table.to_csv(path, index=False)
        yield path


def _text(term: object) -> str:
    """A gap keeps its row, as NA does in a file. Entrez ids may have become floats."""
    text = str(term).strip()
    if pd.isna([term])[0] or not text:
        return "NA"
    return text.removesuffix(".0") if isinstance(term, float) else text
