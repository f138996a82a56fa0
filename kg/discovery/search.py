"""Looking a term up: its senses, or the nearest matches, with their article counts."""

from typing import NamedTuple

from kg.discovery.literature import Literature
from kg.discovery.subjects import Candidate, Meaning, Resolver, Subject
from kg.errors import KgError
from kg.progress import counted
from kg.text.lexicon import Lexicon
from kg.text.normalise import fold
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
        self._literature, self._lexicon = literature, lexicon
        self.resolver = Resolver(literature.graph, lexicon, literature.until)

    def find(self, meaning: Meaning, limit: int) -> list[Hit]:
        """The senses of a term, the chosen one first, and then near matches."""
        exact = [*meaning.candidates, *meaning.others]
        self._literature.fetch_subjects(candidate.subject for candidate in meaning.candidates)
        near = self._near(meaning.text)
        self._literature.fetch_facts(candidate.subject.id for candidate in (*exact, *near))
        hits: dict[str, Hit] = {}
        for subject, reason in (
            *exact,
            *sorted(near, key=lambda c: not self._literature.facts[c.subject.id].articles),
        ):
            is_chosen = any(subject == candidate.subject for candidate in meaning.candidates)
            articles = (
                len(self._literature.about(subject)) if is_chosen else self._literature.facts[subject.id].articles
            )
            hits.setdefault(subject.id, Hit(subject.id, subject.name, subject.kind, articles, reason))
        return list(hits.values())[:limit]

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
        from rapidfuzz import fuzz

        spelled = [
            (
                sense.name if sense.role == Role.PERMUTED else sense.spelling,
                sense.spelling,
                self.resolver.subject_of(sense),
            )
            for sense in self._lexicon.near(text, NEAR_MATCHES)
            if sense.role != Role.IDENTIFIER
        ]
        for row in self._literature.graph.read("terms/near_terms", start=text[:3].lower()):
            spelled.append((row["spelling"], row["spelling"], Subject(row["id"], row["name"], row["kind"])))

        def likeness(spelling: str) -> float:
            typed, listed = fold(text), fold(spelling)
            return (
                75 + 25 * len(typed) / len(listed) if typed and listed.startswith(typed) else fuzz.ratio(typed, listed)
            )

        rated = sorted(((-likeness(spelling), shown, subject) for shown, spelling, subject in spelled))
        return [
            Candidate(subject, f'near "{shown}"')
            for unlikeness, shown, subject in rated[:NEAR_MATCHES]
            if -unlikeness >= 74
        ]
