"""What an unfinished fetch from PubMed has done, so that the same command goes on from there."""

import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from kg.fetch.eutils import Found

SEARCH_LIFE = 7 * 86_400  # seconds, after which a search is made again


class Journal:
    """One JSON object a line. Threads may share one."""

    def __init__(self, path: Path) -> None:
        self._path, self._writing = path, threading.Lock()
        self.searches: dict[str, Found] = {}
        self.pages: dict[Path, list[int]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # a line that a kill cut short
                self._take(json.loads(line))

    def add_search(self, key: str, found: Found) -> None:
        self._add({"search": key, "found": found, "time": time.time()})

    def add_page(self, page: Path, pmids: list[int]) -> None:
        self._add({"page": page.name, "pmids": pmids})

    def close(self) -> None:
        """The fetch is complete, so the next one asks afresh."""
        self._path.unlink(missing_ok=True)

    def _add(self, entry: dict[str, Any]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._writing, self._path.open("a") as file:
            file.write("\n" + json.dumps(entry))
            self._take(entry)

    def _take(self, entry: dict[str, Any]) -> None:
        if "search" in entry:
            if time.time() - entry["time"] < SEARCH_LIFE:
                self.searches[entry["search"]] = Found(*entry["found"])
        elif (page := self._path.with_name(entry["page"])).exists():
            self.pages[page] = entry["pmids"]
