"""What a ranking is asked: the pairs, as typed and as understood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from kg.discovery.list_report import ListReport
from kg.discovery.literature import Literature
from kg.discovery.search import Search
from kg.discovery.subjects import Candidate, Subject
from kg.errors import KgError
from kg.progress import Reporter, counted
from loaders.records import Kind
from loaders.term_lists import Entry


class Question(NamedTuple):
    a_text: str
    a: Subject | None
    target: str
    c: Subject | None
    extras: Mapping[str, str] = MappingProxyType({})  # the other columns of the user's list


@dataclass
class Asker:
    literature: Literature
    search: Search
    reporter: Reporter
    reports: Path | None = None  # the folder for reports that are too long to say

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
        report = ListReport()
        questions = [
            (entry.line, Question(a_text, a, entry.text, c, entry.extras))
            for entry, c in zip(entries, self._subjects(entries, report), strict=True)
        ]
        return self._distinct(questions, report)

    def of_kind(self, a_text: str, a: Subject, kind: str) -> list[Question]:
        if kind.title() not in list(Kind):
            raise KgError(f"--kind {kind} is not a kind. Choose from: {', '.join(Kind).lower()}.")
        rows = self.literature.graph.read("terms/of_kind", kind=kind.title(), until=self.literature.until)
        if not rows:
            remedy = "the HGNC complete set" if kind.title() == Kind.GENE else "MeSH and articles that have some"
            raise KgError(f"The graph has no concept of the kind {kind} to rank. Load {remedy}.")
        return [Question(a_text, a, row["name"], Subject(*row)) for row in rows if row["id"] != a.id]

    def pairs(self, entries: Sequence[tuple[Entry, Entry]]) -> list[Question]:
        report = ListReport()
        starts, targets = (self._subjects([pair[side] for pair in entries], report) for side in (0, 1))
        questions = [
            (y.line, Question(x.text, a, y.text, c, y.extras))
            for (x, y), a, c in zip(entries, starts, targets, strict=True)
        ]
        return self._distinct(questions, report)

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

    def _subjects(self, entries: Sequence[Entry], report: ListReport) -> list[Subject | None]:
        meanings = self.search.resolver.resolve((entry.text for entry in entries), as_list=True)
        for entry in entries:
            report.add(entry.line, meanings[entry.text])
        return [meanings[entry.text].subject for entry in entries]

    def _distinct(self, questions: list[tuple[int, Question]], report: ListReport) -> list[Question]:
        """One question for each pair, with the other cells of all its lines."""
        groups: dict[object, list[tuple[int, Question]]] = {}
        for line, question in questions:
            # Two lines that were not understood need not be one thing, even if both say NA.
            group = groups.setdefault((question.a, question.c) if question.a and question.c else len(groups), [])
            if group:
                report.add_repeat(line, question.target, group[0][0])
            group.append((line, question))
        report.say(self.reporter, self.reports)
        return [_joined([question for _, question in group]) for group in groups.values()]


def _joined(repeats: list[Question]) -> Question:
    first = repeats[0]
    if len(repeats) == 1:
        return first
    cells = {name: dict.fromkeys(repeat.extras[name] for repeat in repeats) for name in first.extras}
    return first._replace(extras={name: "; ".join(filter(None, texts)) for name, texts in cells.items()})
