"""One question to the graph as it stands: the ends of a pair, from what the user typed."""

from dataclasses import dataclass
from functools import cached_property

from kg.database import Database
from kg.discovery.literature import Literature
from kg.discovery.questions import Asker
from kg.discovery.search import Search
from kg.discovery.subjects import Subject
from kg.discovery.thesaurus import Thesaurus, open_thesaurus
from kg.discovery.typed import Term, typed_term
from kg.errors import KgError
from kg.store.state import read_state


@dataclass
class Inquiry:
    database: Database
    revision: str
    literature: Literature
    search: Search
    narrower: bool

    @cached_property
    def asker(self) -> Asker:
        return Asker(
            self.literature, self.search, self.database.reporter, self.database.home / "reports", self.narrower
        )

    @cached_property
    def thesaurus(self) -> Thesaurus:
        return open_thesaurus(self.database.home, self.revision, self.literature)

    def ends(self, a: Term, c: Term | None) -> tuple[Subject, Subject | None]:
        start = self.asker.start(a)
        return (start, None) if c is None else (start, self.other_end(start, c))

    def other_end(self, start: Subject, c: Term) -> Subject:
        end = self.asker.start(c)
        if both := [name for concept, name in start.members.items() if concept in end.ids]:
            remedy = "Give two different terms" + ", or leave out --narrower" * self.narrower
            raise KgError(f"A and C both stand for {both[0]}. {remedy}.")
        return end

    def concept(self, text: str) -> Subject:
        """A linking term. It is one concept, without its other wordings."""
        text = typed_term(text)
        self.literature.fetch_facts([text])
        if facts := self.literature.facts.get(text):
            return Subject(text, facts.name, facts.kind)
        return self.search.require(text).subject._replace(variants=())

    def require_unchanged(self) -> None:
        read_state(self.database.graph).require_revision(self.revision)
