"""Options and set-up that the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from kg.workspace import Workspace

HomeOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="The workspace. Default: KG_HOME, or your data folder."),
]
UntilOption = Annotated[int | None, typer.Option(metavar="YEAR", help="Hide later and undated articles.")]


def chosen_home(context: typer.Context, home: Path | None) -> Path | None:
    """--home may stand before the command or after it."""
    return home or context.find_root().params.get("home")


def open_workspace(context: typer.Context, home: Path | None, *, managed: bool = False) -> "Workspace":
    from kg.cli.console import ConsoleReporter
    from kg.workspace import Workspace

    return context.with_resource(Workspace(chosen_home(context, home), ConsoleReporter(), managed=managed))
