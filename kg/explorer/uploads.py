"""An uploaded or pasted list, as a file for the readers in loaders/."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kg.errors import KgError
from loaders.files import InputError, open_source

MAX_UNPACKED_BYTES = 100_000_000


@contextmanager
def uploaded(name: str, content: bytes) -> Iterator[Path]:
    """Only the ending of `name` reaches the disk. Errors in the file carry the whole name."""
    ending = re.search(r"(\.[A-Za-z]{1,4}){0,2}\Z", name)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"list{ending[0] if ending else ''}")
        path.write_bytes(content)
        # What else is wrong with the file is for the list's own reader to say, which knows the sheet to take.
        with suppress(InputError), open_source(path) as source:
            if len(source.stream.read(MAX_UNPACKED_BYTES + 1)) > MAX_UNPACKED_BYTES:
                raise KgError(f"{name}: a list may unpack to {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
        try:
            yield path
        except InputError as error:
            raise KgError(str(InputError(Path(name), error.problem, error.line))) from None
