"""Which files the publishers offer. Every local name is built here, never taken from a server."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from kg.errors import KgError
from kg.fetch import sites
from kg.fetch.files import RemoteFile, facts_of
from kg.fetch.web import BadContent, Refused, Web, shown

_MESH_FILES = {"mesh": ("desc", b"<DescriptorRecordSet"), "mesh-supplementary": ("supp", b"<SupplementalRecordSet")}
MESH_KINDS = tuple(_MESH_FILES)
VOCABULARY_KINDS = (*MESH_KINDS, "hgnc")


class Release(NamedTuple):
    """One of NLM's baseline or update files."""

    year: int
    number: int

    @property
    def name(self) -> str:
        return f"pubmed{self.year % 100:02}n{self.number:04}.xml.gz"


def releases_in(text: str) -> set[Release]:
    found = re.findall(r"pubmed([0-9]{2})n([0-9]{4})\.xml", text)
    return {Release(2000 + int(year), int(number)) for year, number in found}


def offered_releases(web: Web, folder: str) -> list[Release]:
    """The newest year's files in `baseline` or `updatefiles`, in order."""

    def read(listing: str) -> set[Release]:
        # Just after a new baseline there is no update yet, but there is still a folder.
        if not (found := releases_in(listing)) and (folder == "baseline" or not _is_listing(listing)):
            raise BadContent("the reply is not a list of PubMed files")
        return found

    listed = web.text(sites.PUBMED.url(f"{folder}/"), read)
    year = max((release.year for release in listed), default=None)
    return sorted(release for release in listed if release.year == year)


def release_files(releases: Iterable[Release], folder: str, downloads: Path) -> list[RemoteFile]:
    return [
        RemoteFile(sites.PUBMED.url(f"{folder}/{name}"), downloads / folder / name, b"<PubmedArticleSet", has_md5=True)
        for name in (release.name for release in releases)
    ]


def vocabulary_files(web: Web, kinds: Iterable[str], downloads: Path) -> list[RemoteFile]:
    kinds = set(kinds)
    year = _mesh_year(web) if kinds & set(MESH_KINDS) else None
    files = [
        _file(sites.MESH, f"{prefix}{year}.gz", downloads / "mesh", mark)
        for kind, (prefix, mark) in _MESH_FILES.items()
        if kind in kinds
    ]
    if "hgnc" in kinds:
        files.append(_file(sites.HGNC, "hgnc_complete_set.txt", downloads / "hgnc", b"hgnc_id"))
    return files


def pubtator_files(downloads: Path, *, annotations: bool) -> list[RemoteFile]:
    names = ["relation2pubtator3.gz"]
    if annotations:
        names += [f"{kind}2pubtator3.gz" for kind in ("gene", "disease", "chemical")]
    return [_file(sites.PUBTATOR, name, downloads / "pubtator", b"\t") for name in names]


def _file(site: sites.Site, name: str, folder: Path, mark: bytes) -> RemoteFile:
    return RemoteFile(site.url(name), folder / name, mark)


def _is_listing(page: str) -> bool:
    return bool(re.search(r"index of|directory listing|parent directory|readme", page, re.IGNORECASE))


def _mesh_year(web: Web) -> int:
    with suppress(Refused):
        if years := web.text(sites.MESH.url(), lambda listing: re.findall(r"desc([0-9]{4})\.gz", listing)):
            return max(map(int, years))
    # The folder need not list its files. A year's MeSH appears late in the year before.
    for year in range(date.today().year + 1, date.today().year - 2, -1):
        with suppress(Refused):
            if (facts := facts_of(web, sites.MESH.url(f"desc{year}.gz"))).size and not facts.is_web_page:
                return year
    raise KgError(
        f"{shown(sites.MESH.url())} has no descYYYY.gz. Set {sites.MESH.variable} to the folder that has it, or "
        "download MeSH yourself and use kg load."
    )
