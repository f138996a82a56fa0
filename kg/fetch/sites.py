"""Where the sources are. An environment variable names a mirror of each."""

import os
from typing import NamedTuple

import httpx

from kg.errors import KgError


class Site(NamedTuple):
    variable: str
    default: str

    def url(self, path: str = "") -> httpx.URL:
        try:
            base = httpx.URL(os.environ.get(self.variable, "").strip() or self.default)
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host or base.query or (base.port or 0) > 65_535:
            raise KgError(f"{self.variable} is not the address of a folder. Write it like {self.default}, or unset it.")
        return base.copy_with(path=f"{base.path.rstrip('/')}/{path}")


EUTILS = Site("KG_EUTILS_URL", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/")
PUBMED = Site("KG_PUBMED_URL", "https://ftp.ncbi.nlm.nih.gov/pubmed/")
MESH = Site("KG_MESH_URL", "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh/")
HGNC = Site("KG_HGNC_URL", "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/")
PUBTATOR = Site("KG_PUBTATOR_URL", "https://ftp.ncbi.nlm.nih.gov/pub/lu/PubTator3/")
SITES = (EUTILS, PUBMED, MESH, HGNC, PUBTATOR)
