"""The literature that one question needs: A's, each target's, and that of A's main linking terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kg.discovery.literature import Literature
from kg.discovery.paths import steps_from
from kg.discovery.questions import Asker
from kg.discovery.search import Search
from kg.discovery.subjects import Subject
from kg.errors import KgError
from kg.fetch.catalogue import VOCABULARY_KINDS, vocabulary_files
from kg.fetch.eutils import RATE_WITH_KEY, SEARCH_CAP
from kg.fetch.job import Job
from kg.fetch.plan import Plan, plan_articles, plan_files
from kg.fetch.queries import concept_queries, without_everyday_terms, wording_query
from kg.machine import chunks
from kg.progress import counted
from kg.text.lexicon import Lexicon
from kg.text.normalise import looks_like_symbol, singular_words
from loaders.records import Role, pubmed_id
from loaders.term_lists import Entry

TARGET_ARTICLES = 100_000  # shared out among the targets, between these bounds for each:
FEWEST_A_TARGET, MOST_A_TARGET = 5, 100
ARTICLES_A_LINK = 100
CANDIDATES_A_LINK = 4
SHARED_ARTICLES = 3  # fetched to show that a pair is known
IDS_A_QUERY = 10_000


class Start(NamedTuple):
    subject: Subject | None  # None until articles define it
    query: str
    total: int


@dataclass
class Around:
    job: Job
    a: str
    entries: Sequence[Entry]
    own_query: str | None
    most: int  # of A's articles
    per_target: int | None
    links: int

    def __post_init__(self) -> None:
        self._pubmed = self.job.pubmed("around", self.a, self.own_query)
        self._targets = len({entry.text for entry in self.entries})
        self._sample = self.per_target or min(max(TARGET_ARTICLES // self._targets, FEWEST_A_TARGET), MOST_A_TARGET)

    def run(self) -> None:
        job = self.job
        state = job.workspace.state()
        missing = set(VOCABULARY_KINDS) - {source.kind for source in state.loaded}
        files = vocabulary_files(job.web, missing, job.downloads)
        vocabularies = plan_files(job.web, "vocabularies: " + ", ".join(file.path.name for file in files), files)
        unfinished = {Path(source.path) for source in state.pending}
        interrupted = sorted(unfinished & self._pubmed.journal.pages.keys())
        if not unfinished or unfinished - {*interrupted, *(file.path for file in files)}:  # not this command's
            state.require_finished(job.workspace.database.command)

        # What A means is known only once the vocabularies are in.
        start = None if files or interrupted else self._start()
        if files and not self.own_query and looks_like_symbol(self.a):
            job.say(
                f"If the vocabularies leave {self.a!r} unclear, this stops after loading them. A full name is safer."
            )
        if not job.agree(vocabularies + self._plan(start)):
            return
        if start is None:
            job.load((job.download(files, vocabularies) if files else []) + interrupted)
            start = self._start()
        self._fetch(self._articles_of(start))

        literature, search, lexicon = self._open()
        asker = Asker(literature, search, job.workspace.reporter, job.workspace.home / "reports")
        meant = search.resolver.resolve([self.a])[self.a].subject
        term = start.subject.id if start.subject and start.subject.id not in (meant.ids if meant else ()) else self.a
        try:
            a = asker.start(term)
        except KgError as error:
            advice = "The articles that PubMed found are loaded. Run this again with an --a that they name."
            raise KgError(f"{error}\n{advice}") from None
        targets = [question.c for question in asker.targets(term, a, self.entries) if question.c and question.c != a]
        if not targets:
            raise KgError(
                "No target was understood, so there is nothing to rank. Correct the list, and run this again."
            )
        # Chosen before the targets' articles come, so that they do not depend on the list.
        pmids = self._link_articles(a, literature, lexicon)
        self._fetch(pmids | self._target_articles(start, targets, concept_queries(targets, literature.graph, lexicon)))
        self._pubmed.journal.close()
        job.result.a = term

    def _open(self) -> tuple[Literature, Search, Lexicon]:
        _, literature, search = self.job.workspace.open_literature(None)
        return literature, search, search.lexicon

    def _start(self) -> Start:
        subject, query = (None, self.own_query) if self.own_query else self._understand()
        total = self._pubmed.count(query)
        if not total:
            if not subject and not self.own_query:
                self._open()[1].require(self.a)  # which suggests other spellings
            raise KgError("PubMed has no article for that query. Give another wording, or your own query with --query.")
        self.job.say(f"PubMed has {counted(total, 'article')} for {self.a}.")
        return Start(subject, query, total)

    def _understand(self) -> tuple[Subject | None, str]:
        literature, search, lexicon = self._open()
        meaning = search.resolver.resolve([self.a])[self.a]
        subject = meaning.subject
        is_abbreviation = looks_like_symbol(self.a)
        # With no article to ask, HD or ALS would be taken for a gene that once had that symbol.
        meant = [candidate.subject for candidate in meaning.candidates]
        roles = {sense.role for sense in lexicon.senses(self.a) if sense.stands_for in {one.id for one in meant}}
        literature.fetch_subjects(meant)
        if roles and roles <= {Role.PREVIOUS_SYMBOL, Role.ALIAS} and not any(len(literature.about(s)) for s in meant):
            raise KgError(
                f"{self.a!r} may be an abbreviation, or another symbol of {' or '.join(gene.name for gene in meant)}. "
                "Give --a the full name, or the gene's approved symbol."
            )
        if subject:
            self.job.say(f"Searching for {subject.name} ({subject.id}, {subject.kind.lower()}).")
            return subject, concept_queries([subject], literature.graph, lexicon, typed=self.a)[0]
        if is_abbreviation and not meaning.candidates and ":" not in self.a:
            raise KgError(
                f"{self.a!r} looks like an abbreviation that no vocabulary or loaded article defines, and PubMed "
                "would match it in any letter case and meaning. Give --a the full name, or add a PubMed query with "
                "--query. Once articles that define it are loaded, the abbreviation will do."
            )
        if meaning.candidates or is_abbreviation or not (query := wording_query([self.a])):
            search.require(self.a)
        self.job.say(f"No vocabulary has {self.a!r}, so it is searched for as written.")
        return None, query

    def _plan(self, start: Start | None) -> Plan:
        eutils = self._pubmed.eutils
        own = min(start.total, self.most) if start else self.most
        is_cut = start is None or start.total > own
        targets = f"up to {self._sample:,} articles each for {counted(self._targets, 'target')}"
        searches = self._targets * (1 + is_cut)
        plan = plan_articles(eutils, f"{'' if start else 'up to '}{counted(own, 'article')} on {self.a}", own, 1)
        plan += plan_articles(eutils, targets, self._targets * self._sample, searches)
        if self.links:
            links = f"up to {ARTICLES_A_LINK} articles each for {counted(self.links, 'linking term')}"
            plan += plan_articles(eutils, links, self.links * ARTICLES_A_LINK, self.links * CANDIDATES_A_LINK)
        if searches / eutils.rate > 600 and eutils.rate < RATE_WITH_KEY:
            self.job.say(
                f"This takes up to {searches:,} searches, and NCBI allows {eutils.rate} a second. With a free key in "
                f"NCBI_API_KEY it allows {RATE_WITH_KEY}. You may stop at any time: the same command goes on."
            )
        return plan

    def _articles_of(self, start: Start) -> set[int]:
        wanted = min(start.total, self.most)
        if wanted < start.total:
            self.job.say(f"Taking {wanted:,} of them; --max sets how many.")
        if wanted > SEARCH_CAP:
            return set(self._pubmed.newest(start.query, start.total, wanted))
        return set(self._pubmed.samples("Listing the articles", [start.query], wanted)[0].pmids)

    def _link_articles(self, a: Subject, literature: Literature, lexicon: Lexicon) -> set[int]:
        both = steps_from(a, literature)
        words = set(singular_words(a.name))
        terms = [Subject(term, literature.facts[term].name, literature.facts[term].kind) for term in both]
        terms = [term for term in terms if not set(singular_words(term.name)) <= words]
        terms = without_everyday_terms(terms, literature.graph, lexicon)
        candidates = sorted(terms, key=lambda term: -both[term.id])[: self.links * CANDIDATES_A_LINK]
        queries = concept_queries(candidates, literature.graph, lexicon)
        samples = self._pubmed.samples("Searching for linking terms", queries, ARTICLES_A_LINK)
        found = {term: hits for term, hits in zip(candidates, samples, strict=True) if hits.total}
        # Among A's own articles "Proteins" looks as close to A as anything. PubMed's count tells it apart.
        closeness = {term: both[term.id] ** 2 / max(hits.total, both[term.id]) for term, hits in found.items()}
        chosen = sorted(closeness, key=lambda term: -closeness[term])[: self.links]
        if chosen:
            self.job.say(f"Linking terms: {'; '.join(term.name for term in chosen)}.")
        return {pmid for term in chosen for pmid in found[term].pmids}

    def _target_articles(self, start: Start, targets: list[Subject], queries: list[str]) -> set[int]:
        found = self._pubmed.samples(f"Searching for {counted(len(targets), 'target')}", queries, self._sample)
        if unwritten := [target.name for target, hits in zip(targets, found, strict=True) if not hits.total]:
            names = ", ".join(unwritten[:10]) + (", ..." if unwritten[10:] else ".")
            self.job.say(f"PubMed has no article for {counted(len(unwritten), 'target')}: {names}")
        if start.total > self.most:
            # Two samples can miss the articles that have both, and a known pair would then rank as new.
            cut = [query for query, hits in zip(queries, found, strict=True) if hits.total > len(hits.pmids)]
            pairs = [f"({start.query}) AND ({query})" for query in cut]
            found += self._pubmed.samples("Searching for known pairs", pairs, SHARED_ARTICLES)
        return {pmid for hits in found for pmid in hits.pmids}

    def _fetch(self, pmids: set[int]) -> None:
        graph = self.job.workspace.database.graph
        ids = chunks(map(pubmed_id, pmids), IDS_A_QUERY)
        present = {row["pmid"] for some in ids for row in graph.read("fetch/whole_records", ids=some)}
        if present:
            self.job.say(f"The graph already has {len(present):,} of these {counted(len(pmids), 'article')}.")
        self.job.fetch_articles(self._pubmed, pmids - present)
