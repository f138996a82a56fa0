"""What a ranking is asked: the pairs, as typed and as understood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from kg.discovery.categories import DRUG, categories
from kg.discovery.list_report import ListReport
from kg.discovery.literature import Literature
from kg.discovery.pooling import narrower_terms, pooled, with_narrower
from kg.discovery.search import Search
from kg.discovery.subjects import Candidate, Subject
from kg.discovery.typed import Term, typed_terms
from kg.errors import KgError
from kg.progress import Reporter, counted, some_of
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
    narrower: bool = False  # whether a typed term includes its descendants

    def start(self, term: Term) -> Subject:
        """Resolve an end of a pair, and say what it was taken to mean."""
        texts = typed_terms(term)
        candidates = [self.search.require(text) for text in texts]
        parts = [self._widened(subject) for subject, _ in candidates]
        subject = pooled(parts)
        self.literature.fetch_subjects([subject, *parts, *(subject for subject, _ in candidates)])
        self._say_if_mostly_undated(subject)
        if not len(self.literature.about(subject)):
            until = self.literature.until
            period, remedy = (f" up to {until}", ", or raise --until") if until else ("", "")
            if not self.narrower and narrower_terms(subject, self.literature):
                remedy += ", or add --narrower: its narrower terms have some"
            raise KgError(
                f"{' + '.join(texts)!r} means {subject.name} ({subject.id}), but no loaded article{period} has it. "
                f"Load its literature{remedy}."
            )
        for text, candidate, part in zip(texts, candidates, parts, strict=True):
            self._explain(text, candidate, part)
        if len(set(parts)) > 1:
            self.reporter.say(f"Pooled as one term: {counted(len(self.literature.about(subject)), 'article')}.")
        return subject

    def listed(self, entries: Sequence[Entry]) -> list[Subject]:
        """The terms of a list that were understood."""
        report = ListReport()
        subjects = self._subjects(entries, report)
        report.say(self.reporter, self.reports)
        return [subject for subject in subjects if subject]

    def targets(self, a_text: str, a: Subject, entries: Sequence[Entry]) -> list[Question]:
        report = ListReport()
        questions = [
            (entry.line, Question(a_text, a, entry.text, c, entry.extras))
            for entry, c in zip(entries, self._subjects(entries, report), strict=True)
        ]
        return self._distinct(questions, report)

    def of_kind(self, a_text: str, a: Subject, kind: str) -> list[Question]:
        graph, until = self.literature.graph, self.literature.until
        wanted = categories([kind], "--kind", graph)
        kinds, types = (wanted.kinds, wanted.types) if wanted else (frozenset(), frozenset())
        rows = [row for each in kinds - {DRUG} for row in graph.read("terms/of_kind", kind=each.title(), until=until)]
        if types or DRUG in kinds:
            rows += graph.read("terms/of_category", types=sorted(types), drugs=DRUG in kinds, until=until)
        if not rows:
            remedy = "the HGNC complete set" if kind.title() == Kind.GENE else "MeSH and articles that have some"
            raise KgError(f"The graph has no concept of the kind {kind} to rank. Load {remedy}.")
        members = a.members
        targets = sorted({Subject(*row) for row in rows})
        return [Question(a_text, a, target.name, target) for target in targets if target.id not in members]

    def pairs(self, entries: Sequence[tuple[Entry, Entry]]) -> list[Question]:
        report = ListReport()
        starts, targets = (self._subjects([pair[side] for pair in entries], report) for side in (0, 1))
        questions = [
            (y.line, Question(x.text, a, y.text, c, y.extras))
            for (x, y), a, c in zip(entries, starts, targets, strict=True)
        ]
        return self._distinct(questions, report)

    def _say_if_mostly_undated(self, subject: Subject) -> None:
        if self.literature.until:
            undated = self.literature.graph.read("terms/undated", ids=subject.ids)[0]["undated"]
            if undated > (visible := len(self.literature.about(subject))):
                self.reporter.say(
                    f"Warning: --until leaves out {counted(undated, 'article')} of {subject.name} with no year, and "
                    f"keeps {visible:,}. `kg fetch missing` gets the years from PubMed."
                )

    def _widened(self, subject: Subject) -> Subject:
        return with_narrower(subject, self.literature) if self.narrower else subject

    def _explain(self, text: str, candidate: Candidate, widened: Subject) -> None:
        subject, reason = candidate
        articles = len(self.literature.about(subject))
        self.reporter.say(
            f"{text} means {subject.name} ({subject.id}, {subject.kind.lower()}; {reason}): "
            f"{counted(articles, 'article')}."
        )
        if elsewhere := articles - len(self.literature.mentioning[subject.id]):
            wordings = some_of([name for _, name in subject.variants])
            variants = f", or use a close wording ({wordings})" if wordings else ""
            self.reporter.say(f"  Of these, {elsewhere:,} write it out with no abbreviation{variants}.")
        if added := widened.variants[len(subject.variants) :]:
            names = [name for concept, name in sorted(added, key=lambda a: -len(self.literature.mentioning[a[0]]))]
            self.reporter.say(
                f"  With {counted(len(names), 'narrower term')} ({some_of(names)}): "
                f"{counted(len(self.literature.about(widened)), 'article')}."
            )

    def _subjects(self, entries: Sequence[Entry], report: ListReport) -> list[Subject | None]:
        meanings = self.search.resolver.resolve((entry.text for entry in entries), as_list=True)
        for entry in entries:
            report.add(entry.line, meanings[entry.text])
        return [(subject := meanings[entry.text].subject) and self._widened(subject) for entry in entries]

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
