"""`kg load`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.common import HomeOption, open_workspace
from kg.progress import Reporter, counted

if TYPE_CHECKING:
    from kg.ingest.load import LoadReport


def load(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders, plain or gzipped.")],
    kind: Annotated[
        str | None,
        typer.Option("--as", metavar="KIND", help="Read the files as this kind, such as documents."),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Load PubMed XML, .nbib, tables of documents, MeSH and HGNC.

    Example: kg load desc2026.gz hgnc_complete_set.txt my-search.nbib
    """
    workspace = open_workspace(context, home)
    report_load(workspace.load(paths, kind=kind), workspace.reporter)


def report_load(report: "LoadReport", reporter: Reporter) -> None:
    if report.files or report.articles:
        parts = [counted(report.concepts, "vocabulary concept")] if report.concepts else []
        parts += [f"{counted(number, 'article')} {fate}" for fate, number in (+report.articles).items()]
        reporter.say(f"Loaded {counted(report.files, 'file')}: {', '.join(parts) or 'nothing new'}.")
    else:
        reporter.say("Nothing new to load.")
    for reason, number in (+report.skipped).items():
        reporter.say(f"Skipped: {reason} ({number:,}).")
    for path in report.ignored_files:
        reporter.say(f"Skipped: {path}, which is of no kind that kg reads.")
    if not report.has_vocabulary:
        reporter.say("No vocabulary is loaded, so few concepts were found in the text. Load MeSH and HGNC too.")
