"""`kg load`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.common import HomeOption, open_workspace
from kg.progress import Reporter, counted

if TYPE_CHECKING:
    from kg.ingest.load import LoadReport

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


def load(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files or folders; plain, gzipped or zipped.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--as", metavar="KIND", help="Read the files as this kind, such as documents."),
    ] = None,
    corpus_only: Annotated[
        bool,
        typer.Option("--corpus-only", help="Of UMLS, SemMedDB, PubTator3 and iCite, keep what concerns your articles."),
    ] = False,
    abandon: Annotated[
        bool, typer.Option("--abandon", help="End an interrupted load whose files are gone, with what it wrote.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Load articles, MeSH, HGNC, UMLS, SemMedDB, PubTator3, iCite or your corrections.

    Example: kg load desc2026.gz hgnc_complete_set.txt my-search.nbib
    """
    if not paths and not abandon:
        raise typer.BadParameter("give the files or folders to load.", param_hint="PATH...")
    workspace = open_workspace(context, home)
    report_load(workspace.load(paths or [], kind=kind, corpus_only=corpus_only, abandon=abandon), workspace.reporter)


def report_load(report: "LoadReport", reporter: Reporter) -> None:
    say = reporter.say
    if report.files or +report.articles:
        parts = [counted(report.rows[table], noun) for table, noun in _ROWS.items() if report.rows[table]]
        parts += [counted(report.concepts, "vocabulary concept")] if report.concepts else []
        parts += [f"{counted(number, 'article')} {fate}" for fate, number in (+report.articles).items()]
        say(f"Loaded {counted(report.files, 'file')}: {', '.join(parts) or 'nothing new'}.")
    else:
        say("Nothing new to load.")
    for reason, number in (+report.skipped).items():
        say(f"Skipped: {reason} ({number:,}).")
    for path in report.ignored_files:
        say(f"Skipped: {path}, which is of no kind that kg reads.")
    if report.predications is not None:
        say(f"The graph has {counted(report.predications, 'PREDICATION relationship')}.")
    for reason, number in (+report.unlinked).items():
        say(f"Kept, but no links: {reason} ({number:,}).")
    for problem in report.unapplied_corrections[:LISTED_CORRECTIONS]:
        say(f"Not applied: {problem}")
    if len(report.unapplied_corrections) > LISTED_CORRECTIONS:
        say(f"In all, {len(report.unapplied_corrections):,} corrections were not applied.")
    if report.stale_runs:
        say(f"Now stale: {counted(report.stale_runs, 'saved run')}. Rank again to bring one up to date.")
    if not report.has_vocabulary:
        say("No vocabulary is loaded, so few concepts are found. Run `kg fetch mesh` and `kg fetch hgnc`.")
