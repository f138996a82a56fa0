"""From PubMed queries to PMIDs, and from PMIDs to files of records."""

import gzip
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import TypeVar

from kg.cache import digest
from kg.fetch.eutils import PAGE_RECORDS, SEARCH_CAP, Eutils, Found
from kg.fetch.journal import Journal
from kg.fetch.web import Web
from kg.machine import chunks, map_ahead
from kg.progress import counted

T = TypeVar("T")
R = TypeVar("R")

FIRST_DAY = date(1700, 1, 1)
LISTED_PMIDS = 10


class PubMed:
    """`purpose` tells one command's unfinished work from another's."""

    def __init__(self, web: Web, folder: Path, *purpose: object) -> None:
        self._web, self._folder, self._say = web, folder, web.reporter.say
        self.eutils = Eutils(web)
        self.journal = Journal(folder / f".{digest(*purpose)}.journal")
        self.absent: set[int] = set()  # asked for, and not returned
        self.unlisted = 0  # counted by a search, and not listed

    def count(self, query: str) -> int:
        """Also says how PubMed read the query."""
        found = self.eutils.search(query, 0)
        for line in (found.translation and f"PubMed reads the query as: {found.translation}", *found.warnings):
            if line:
                self._say(line)
        return found.total

    def samples(self, description: str, queries: Sequence[str], size: int) -> list[Found]:
        """The best matches of each query."""
        found: list[Found] = []
        if queries:
            with self._web.reporter.step(description, len(queries)) as advance:
                for sample in self._each(lambda query: self._search(query, size, sort="relevance"), queries):
                    found.append(sample)
                    advance(1)
        return found

    def newest(self, query: str, total: int, wanted: int) -> list[int]:
        """Of the `total` PMIDs that a query finds, those that PubMed added last."""
        pmids: dict[int, None] = {}
        with self._web.reporter.step("Listing the articles", wanted) as advance:
            whole = self._search(query, SEARCH_CAP) if total <= SEARCH_CAP else None
            fits = whole and whole.total <= SEARCH_CAP
            for found in (
                [whole] if whole and fits else self._by_date(query, FIRST_DAY, date(date.today().year + 1, 12, 31))
            ):
                pmids |= dict.fromkeys(sorted(found.pmids, reverse=True))
                advance(len(found.pmids))
                if wanted < total and len(pmids) >= wanted:
                    return list(pmids)[:wanted]
        if len(pmids) < wanted:
            self.unlisted += wanted - len(pmids)
            self._say(f"PubMed counted {counted(total, 'article')}, and listed only {len(pmids):,}.")
        return list(pmids)

    def download(self, pmids: Iterable[int]) -> list[Path]:
        """All pages of this fetch, once they hold these PMIDs too."""
        wanted = set(pmids)
        if (remaining := self.remaining(wanted)) and len(remaining) < len(wanted):
            self._say(f"Going on: {len(wanted) - len(remaining):,} of {counted(len(wanted), 'record')} are here.")
        if remaining:
            with self._web.reporter.step(f"Fetching {counted(len(remaining), 'record')}", len(remaining)) as advance:
                strays = 0
                for asked, stray in self._each(self._save_page, chunks(remaining, PAGE_RECORDS)):
                    strays += stray
                    advance(asked)
                # A busy server leaves records out without a word.
                strays += sum(
                    stray for _, stray in self._each(self._save_page, chunks(self.remaining(wanted), PAGE_RECORDS))
                )
            if strays:
                self._say(f"Left out {counted(strays, 'record')} that PubMed sent unasked.")
        if absent := self.remaining(wanted):
            self.absent.update(absent)
            listed = ", ".join(map(str, absent[:LISTED_PMIDS])) + (", ..." if absent[LISTED_PMIDS:] else ".")
            self._say(f"PubMed, asked twice, has no record for {counted(len(absent), 'PMID')}: {listed}")
        return list(self.journal.pages)

    def remaining(self, pmids: Iterable[int]) -> list[int]:
        return sorted(set(pmids).difference(*self.journal.pages.values()))

    def _search(self, query: str, limit: int, **options: str) -> Found:
        key = digest(query, limit, options)
        if key not in self.journal.searches:
            self.journal.add_search(key, self.eutils.search(query, limit, **options)._replace(translation=""))
        return self.journal.searches[key]

    def _by_date(self, query: str, first: date, last: date) -> Iterator[Found]:
        """Searches that each fit under the cap, latest first. A record has one entry date, and may have two others."""
        dates = {"mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
        found = self._search(query, SEARCH_CAP, datetype="edat", **dates)
        if found.total > SEARCH_CAP and first < last:
            middle = first + (last - first) // 2
            yield from self._by_date(query, middle + timedelta(1), last)
            yield from self._by_date(query, first, middle)
            return
        if found.total > SEARCH_CAP:
            self._say(
                f"{found.total:,} of the articles entered PubMed on {first}, and it lists at most {SEARCH_CAP:,} a "
                "search. To get the rest, fetch the query in narrower parts."
            )
        yield found

    def _save_page(self, pmids: list[int]) -> tuple[int, int]:
        page = self.eutils.records(pmids)
        if page.pmids:
            # Named by content, so that no later fetch changes a file that was loaded.
            path = self._folder / f"efetch-{hashlib.sha256(page.xml).hexdigest()[:20]}.xml.gz"
            part = path.with_name(f".{path.name}.part")
            self._folder.mkdir(parents=True, exist_ok=True)
            with part.open("wb") as file:
                file.write(gzip.compress(page.xml, compresslevel=4, mtime=0))
                file.flush()
                os.fsync(file.fileno())
            part.replace(path)
            self.journal.add_page(path, sorted(page.pmids))
        return len(pmids), page.strays

    def _each(self, call: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Several calls at once, or the time that each takes would set the pace in place of the rate limit."""
        with ThreadPoolExecutor(self.eutils.rate) as pool:
            try:
                yield from map_ahead(pool, call, items, 2 * self.eutils.rate)
            except BaseException:
                self._web.stopping.set()
                raise
