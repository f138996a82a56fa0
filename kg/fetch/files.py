"""Downloading one file: resumed where that is safe, and checked before it gets its name."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import httpx

from kg.fetch.web import BadContent, Refused, Setback, Web, describe, is_web_page, require_success
from kg.progress import Advance
from loaders.files import InputError, open_source
from loaders.sources import HEAD_BYTES

_AS_STORED = {"Accept-Encoding": "identity"}  # or sizes and ranges would count other bytes


class RemoteFile(NamedTuple):
    url: httpx.URL
    path: Path
    mark: bytes  # what the start of its content must hold
    has_md5: bool = False

    @property
    def part(self) -> Path:
        """Hidden, so that a load of the folder passes it by."""
        return self.path.with_name(f".{self.path.name}.part")

    @property
    def bytes_here(self) -> int:
        return next((path.stat().st_size for path in (self.part, self.path) if path.exists()), 0)


class Facts(NamedTuple):
    size: int | None = None
    edition: str = ""  # changes when the file does; empty if the server does not say
    is_web_page: bool = False


def facts_of(web: Web, url: httpx.URL) -> Facts:
    def attempt() -> Facts:
        response = web.client.head(url, headers=_AS_STORED)
        if response.status_code in (405, 501):  # it answers GET only
            return Facts()
        require_success(response)
        return Facts(_size(response), _edition(response), "html" in response.headers.get("Content-Type", ""))

    return web.persist(url, attempt)


class Download:
    def __init__(self, web: Web, file: RemoteFile, advance: Advance) -> None:
        self._web, self._file, self._advance = web, file, advance
        self._edition_file = file.path.with_name(f".{file.path.name}.edition")
        self._counted = 0  # the most bytes that were here at one time

    def run(self) -> None:
        file = self._file
        file.path.parent.mkdir(parents=True, exist_ok=True)
        if file.path.exists() and not file.part.exists() and self._is_current():
            self._count(file.bytes_here)
        else:
            self._web.persist(file.url, self._attempt)

    def _is_current(self) -> bool:
        md5 = self._md5()
        is_same = md5 or "" != self._stored_edition() == facts_of(self._web, self._file.url).edition
        return bool(is_same) and not self._fault(self._file.path, md5)

    def _attempt(self) -> None:
        file, md5, before = self._file, self._md5(), self._counted
        try:
            self._receive()
        except httpx.TransportError as error:
            # Bytes that a later try can build on are progress, however often the line drops.
            made_progress = self._counted > before and bool(self._stored_edition())
            raise Setback(describe(error), made_progress=made_progress) from None
        if fault := self._fault(file.part, md5):
            self._discard()
            raise BadContent(fault)
        file.part.replace(file.path)

    def _receive(self) -> None:
        file, edition = self._file, self._stored_edition()
        start = file.part.stat().st_size if edition and file.part.exists() else 0
        resume = {"Range": f"bytes={start}-", "If-Range": edition} if start else {}
        with self._web.client.stream("GET", file.url, headers=_AS_STORED | resume) as response:
            span = response.headers.get("Content-Range", "")
            # Some servers ignore If-Range, so the edition is compared here too.
            continues = span.startswith(f"bytes {start}-") and _edition(response) == edition
            if start and response.status_code == 416 and span == f"bytes */{start}":
                return
            if start and (response.status_code == 416 or (response.status_code == 206 and not continues)):
                self._discard()
                raise Setback("the file has changed since its download began")
            require_success(response)
            if response.status_code != 206:
                start = 0
                self._discard()
            with file.part.open("ab") as part:
                self._edition_file.write_text(_edition(response), encoding="utf-8")
                for chunk in response.iter_raw():
                    part.write(chunk)
                    self._count(part.tell())
            total = span.rpartition("/")[2]
            if start and total.isdecimal() and file.bytes_here < int(total):
                raise httpx.ReadError("only a part of the range came")

    def _md5(self) -> str | None:
        def read(text: str) -> str:
            if is_web_page(text.encode()) or not (found := re.search(r"\b[0-9a-f]{32}\b", text.lower())):
                raise BadContent("the reply holds no MD5 digest")
            return found[0]

        url = self._file.url
        try:
            return self._web.text(url.copy_with(path=f"{url.path}.md5"), read) if self._file.has_md5 else None
        except Refused:
            self._web.reporter.say(f"{self._file.path.name} has no .md5 file, so only its size and gzip are checked.")
            return None

    def _fault(self, path: Path, md5: str | None) -> str | None:
        try:
            with open_source(path) as source:
                last = source.stream.read(HEAD_BYTES)
                if is_web_page(last):
                    return "the server sent a web page in place of the file"
                is_gzip = source.stream is not source.on_disk
                if self._file.mark not in last or (self._file.path.suffix == ".gz" and not is_gzip):
                    start = self._web.excerpt(last.decode(errors="replace"))[:80]
                    return f"the server sent something else in place of the file: {start!r}"
                if md5:
                    with path.open("rb") as file:
                        found = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
                    return None if found.hexdigest() == md5 else "the download does not match its MD5 digest"
                while chunk := source.stream.read(1 << 20):
                    last = chunk
                return None if is_gzip or last.endswith(b"\n") else "the file ends within a line"
        except InputError:
            return "the gzip data is cut short or damaged"

    def _stored_edition(self) -> str:
        return self._edition_file.read_text(encoding="utf-8") if self._edition_file.exists() else ""

    def _discard(self) -> None:
        self._edition_file.unlink(missing_ok=True)
        self._file.part.unlink(missing_ok=True)

    def _count(self, size: int) -> None:
        self._advance(max(size - self._counted, 0))
        self._counted = max(size, self._counted)


def _size(response: httpx.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def _edition(response: httpx.Response) -> str:
    """A value for If-Range, which takes no weak tag."""
    tag: str = response.headers.get("ETag", "")
    edition: str = tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
    return edition if edition.isascii() else ""
