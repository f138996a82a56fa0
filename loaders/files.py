"""Opening source files, and the error that says what is wrong with one."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, cast

from isal import igzip, isal_zlib

MAX_LINE_CHARACTERS = 10_000_000
_GZIP_ERRORS: tuple[type[Exception], ...] = (EOFError, igzip.BadGzipFile, cast(type[Exception], isal_zlib.error))


class InputError(Exception):
    def __init__(self, path: Path, problem: str, line: int | None = None) -> None:
        super().__init__(path, problem, line)
        self.path, self.problem, self.line = path, problem, line

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.problem}"


@dataclass
class SourceFile:
    path: Path
    stream: BinaryIO
    on_disk: BinaryIO

    def lines(self) -> Iterator[str]:
        text = io.TextIOWrapper(self.stream, encoding="utf-8-sig", newline="")
        number = 0
        try:
            while line := text.readline(MAX_LINE_CHARACTERS):
                number += 1
                if len(line) == MAX_LINE_CHARACTERS:
                    problem = f"a line may hold {MAX_LINE_CHARACTERS:,} characters. Put one record a line."
                    raise InputError(self.path, problem, number)
                yield line
        except UnicodeDecodeError as error:
            number += error.object.count(b"\n", 0, error.start) + 1
            problem = 'this is not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).'
            raise InputError(self.path, problem, number) from None


@contextmanager
def open_source(path: Path) -> Iterator[SourceFile]:
    """Open a plain or gzipped file. Faults met while it is read become InputError."""
    try:
        on_disk = path.open("rb")
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror}). Check the path.") from None
    with on_disk:
        gzipped = on_disk.peek(2).startswith(b"\x1f\x8b")
        stream = cast(BinaryIO, igzip.GzipFile(fileobj=on_disk)) if gzipped else on_disk
        try:
            yield SourceFile(path, stream, on_disk)
        except _GZIP_ERRORS:
            raise InputError(path, "the gzip data is cut short or damaged. Get the file again.") from None


def tidy(text: str | None) -> str:
    """Text with each run of white space or padding made one space."""
    return " ".join(text.replace("\0", " ").split()) if text else ""
