"""Looking a term up: its senses, or the nearest matches, with their article counts."""

import math
from typing import NamedTuple

from kg.discovery.literature import Literature
from kg.discovery.resolver import Resolver
from kg.discovery.subjects import Candidate, Meaning, Subject
from kg.errors import KgError
from kg.progress import counted
from kg.text.lexicon import NEAR, Lexicon, likeness
from kg.text.normalise import term_key
from loaders.records import Role

NEAR_MATCHES = 100


class Hit(NamedTuple):
    id: str
    name: str
    kind: str
    articles: int
    match: str


class Search:
    def __init__(self, literature: Literature, lexicon: Lexicon) -> None:
        self._literature, self.lexicon = literature, lexicon
        self.resolver = Resolver(literature.graph, lexicon, literature.until)

    def find(self, meaning: Meaning, limit: int) -> list[Hit]:
        """The senses of a term, the chosen one first, and then near matches."""
        exact = [*meaning.candidates, *meaning.others]
        firsts: dict[str, Candidate] = {}
        for candidate in (*exact, *self._near(meaning.text)):
            firsts.setdefault(candidate.subject.id, candidate)
        shown: list[Candidate] = []
        for candidate in self.resolver.with_variants(list(firsts.values())[: 3 * limit]):
            if len(shown) < limit and not any(candidate.subject.id in earlier.subject.ids for earlier in shown):
                shown.append(candidate)
        self._literature.fetch_subjects(subject for subject, _ in shown)
        return [Hit(s.id, s.name, s.kind, len(self._literature.about(s)), reason) for s, reason in shown]

    def require(self, text: str) -> Candidate:
        """The one meaning of a term, or an error that lists what to choose from."""
        meaning = self.resolver.resolve([text])[text]
        if meaning.subject:
            return meaning.candidates[0]
        hits = self.find(meaning, min(len(meaning.candidates), 10) or 5)
        lines = [
            f"  {hit.id}  {hit.name} ({hit.kind.lower()}, {counted(hit.articles, 'article')}; {hit.match})"
            for hit in hits
        ]
        if meaning.candidates:
            raise KgError("\n".join([f"{text!r} is ambiguous. Give one of these ids or names:", *lines]))
        advice = " Did you mean:" if hits else " Check the spelling, or load a vocabulary that has it."
        raise KgError("\n".join([f"{text!r} {meaning.problem}.{advice}", *lines]))

    def _near(self, text: str) -> list[Candidate]:
        spelled = [
            (sense.spelling, sense.name if sense.role == Role.PERMUTED else sense.spelling, subject)
            for sense in self.lexicon.near(text, NEAR_MATCHES)
            if sense.role != Role.IDENTIFIER and (subject := self.resolver.subject_of(sense))
        ]
        for row in self._literature.graph.read(
            "terms/near_terms", start=text[:3].lower(), until=self._literature.until
        ):
            spelled.append((row["spelling"], row["spelling"], Subject(row["id"], row["name"], row["kind"])))
        scores = likeness(term_key(text), [term_key(spelling) for spelling, _, _ in spelled])
        near = [(score, *match[1:]) for score, match in zip(scores, spelled, strict=True) if score >= NEAR]
        self._literature.fetch_facts(subject.id for _, _, subject in near)
        # What the loaded articles are about is more likely to be meant.
        near.sort(key=lambda match: -match[0] - 3 * math.log1p(self._literature.facts[match[2].id].articles))
        return [Candidate(subject, f'near "{shown}"') for _, shown, subject in near]
