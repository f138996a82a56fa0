"""What a ranking is asked: the pairs, as typed and as understood."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kg.discovery.literature import Literature
from kg.discovery.search import Search
from kg.discovery.subjects import Candidate, Meaning, Subject
from kg.errors import KgError
from kg.progress import Reporter, counted
from loaders.records import Kind
from loaders.term_lists import Entry

LISTED_LINES = 10


class Question(NamedTuple):
    a_text: str
    a: Subject | None
    target: str
    c: Subject | None


@dataclass
class Asker:
    literature: Literature
    search: Search
    reporter: Reporter

    def start(self, text: str) -> Subject:
        """Resolve A, and say what it was taken to mean."""
        candidate = self.search.require(text)
        subject = candidate.subject
        self.literature.fetch_subjects([subject])
        if not len(self.literature.about(subject)):
            until = self.literature.until
            period, remedy = (f" up to {until}", ", or raise --until") if until else ("", "")
            raise KgError(
                f"{text!r} means {subject.name} ({subject.id}), but no loaded article{period} has it. "
                f"Load its literature{remedy}."
            )
        self._explain(text, candidate)
        return subject

    def targets(self, a_text: str, a: Subject, entries: Sequence[Entry]) -> list[Question]:
        meanings = self.search.resolver.resolve((entry.text for entry in entries), as_list=True)
        self._report(entries, meanings)
        return self._distinct([Question(a_text, a, entry.text, meanings[entry.text].subject) for entry in entries])

    def of_kind(self, a_text: str, a: Subject, kind: str) -> list[Question]:
        if kind.title() not in list(Kind):
            raise KgError(f"--kind {kind} is not a kind. Choose from: {', '.join(Kind).lower()}.")
        rows = self.literature.graph.read("terms/of_kind", kind=kind.title(), until=self.literature.until)
        if not rows:
            remedy = "the HGNC complete set" if kind.title() == Kind.GENE else "MeSH and articles that have some"
            raise KgError(f"The graph has no concept of the kind {kind} to rank. Load {remedy}.")
        return [Question(a_text, a, row["name"], Subject(*row)) for row in rows if row["id"] != a.id]

    def pairs(self, entries: Sequence[tuple[Entry, Entry]]) -> list[Question]:
        starts, targets = ([pair[side] for pair in entries] for side in (0, 1))
        a, c = (
            self.search.resolver.resolve((entry.text for entry in side), as_list=True) for side in (starts, targets)
        )
        self._report(starts, a)
        self._report(targets, c)
        return self._distinct([Question(x.text, a[x.text].subject, y.text, c[y.text].subject) for x, y in entries])

    def _explain(self, text: str, candidate: Candidate) -> None:
        subject, reason = candidate
        articles = len(self.literature.about(subject))
        self.reporter.say(
            f"{text} means {subject.name} ({subject.id}, {subject.kind.lower()}; {reason}): "
            f"{counted(articles, 'article')}."
        )
        if elsewhere := articles - len(self.literature.mentioning[subject.id]):
            wordings = "; ".join(name for _, name in subject.variants[:3])
            more = f"; {len(subject.variants) - 3} more" if len(subject.variants) > 3 else ""
            variants = f", or use a close wording ({wordings}{more})" if wordings else ""
            self.reporter.say(f"  Of these, {elsewhere:,} write it out with no abbreviation{variants}.")

    def _report(self, entries: Sequence[Entry], meanings: dict[str, Meaning]) -> None:
        first_lines = {entry.text: entry for entry in reversed(entries)}
        unresolved, renamed = [], []
        for line, text in sorted(first_lines.values()):
            subject = meanings[text].subject
            if subject is None:
                unresolved.append(f"  line {line}: {text!r} {meanings[text].problem}")
            elif text.lower() not in (subject.name.lower(), subject.id.lower()):
                reason = meanings[text].candidates[0].reason
                renamed.append(f"  line {line}: {text!r} is {subject.name} ({subject.id}; {reason})")
        for heading, lines in (("Renamed", renamed), ("Not understood", unresolved)):
            if lines:
                more = [f"  and {len(lines) - LISTED_LINES:,} more; the output has every row"] * (
                    len(lines) > LISTED_LINES
                )
                self.reporter.say("\n".join([f"{heading} ({len(lines):,}):", *lines[:LISTED_LINES], *more]))

    def _distinct(self, questions: list[Question]) -> list[Question]:
        firsts: dict[object, Question] = {}
        for question in questions:
            firsts.setdefault((question.a or question.a_text, question.c or question.target), question)
        if repeats := len(questions) - len(firsts):
            self.reporter.say(f"Left out {counted(repeats, 'line')} that repeat{'s' * (repeats == 1)} an earlier one.")
        return list(firsts.values())
