"""What a load did."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from kg.progress import Reporter, counted

_ROWS = {
    "umls_names": "UMLS name",
    "umls_types": "semantic type",
    "umls_parents": "UMLS parent link",
    "umls_merges": "merged CUI",
    "corrections": "correction",
    "generic_concepts": "generic concept",
    "predications": "predication",
    "sentences": "sentence",
    "dates": "publication date",
    "relations": "PubTator relation",
    "annotations": "PubTator annotation",
    "citations": "citation count",
}
LISTED_CORRECTIONS = 20


@dataclass
class LoadReport:
    files: int = 0
    concepts: int = 0  # added or changed
    articles: Counter[str] = field(default_factory=Counter)  # by what happened to them
    rows: Counter[str] = field(default_factory=Counter)  # read and kept, by table
    predications: int | None = None  # edges in the graph
    unlinked: Counter[str] = field(default_factory=Counter)  # kept rows that make no edge, by reason
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    ignored_files: list[Path] = field(default_factory=list)
    unapplied_corrections: list[str] = field(default_factory=list)
    stale_runs: int = 0
    has_vocabulary: bool = True

    def say(self, reporter: Reporter) -> None:
        say = reporter.say
        if self.files or +self.articles:
            parts = [counted(self.rows[table], noun) for table, noun in _ROWS.items() if self.rows[table]]
            parts += [counted(self.concepts, "vocabulary concept")] if self.concepts else []
            parts += [f"{counted(number, 'article')} {fate}" for fate, number in (+self.articles).items()]
            say(f"Loaded {counted(self.files, 'file')}: {', '.join(parts) or 'nothing new'}.")
        else:
            say("Nothing new to load.")
        for reason, number in (+self.skipped).items():
            say(f"Skipped: {reason} ({number:,}).")
        for path in self.ignored_files:
            say(f"Skipped: {path}, which is of no kind that kg reads.")
        if self.predications is not None:
            say(f"The graph has {counted(self.predications, 'PREDICATION relationship')}.")
        for reason, number in (+self.unlinked).items():
            say(f"Kept, but no links: {reason} ({number:,}).")
        for problem in self.unapplied_corrections[:LISTED_CORRECTIONS]:
            say(f"Not applied: {problem}")
        if len(self.unapplied_corrections) > LISTED_CORRECTIONS:
            say(f"In all, {len(self.unapplied_corrections):,} corrections were not applied.")
        if self.stale_runs:
            say(f"Now stale: {counted(self.stale_runs, 'saved run')}. Rank again to bring one up to date.")
        if not self.has_vocabulary:
            say("No vocabulary is loaded, so few concepts are found. Run `kg fetch mesh` and `kg fetch hgnc`.")
