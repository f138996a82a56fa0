"""The `kg` command."""

import gc
import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from kg.cli import db, demo, explain, explore, fetch, load, paths, queries, rank, runs, validate
from kg.cli.common import HomeOption
from kg.errors import KgError
from loaders.files import InputError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
COMMANDS: list[Callable[..., None]] = [
    demo.demo,
    load.load,
    rank.rank,
    paths.paths,
    explain.explain,
    rank.measures,
    *queries.COMMANDS,
]
for command in (*COMMANDS, *validate.COMMANDS, *explore.COMMANDS):
    app.command()(command)
app.add_typer(fetch.app, name="fetch")
app.add_typer(runs.app, name="runs")
app.add_typer(db.app, name="db")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"kg {version('kg')}")
        raise typer.Exit


@app.callback()
def options(
    home: HomeOption = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Literature-based discovery on Neo4j: which of these genes should I test against this disease?

    Start with: kg demo
    """


def main() -> None:
    gc.set_threshold(200_000)  # queries make many small objects and few cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="kg")
    except (KgError, InputError, OSError) as error:
        from kg.cli.console import ConsoleReporter

        advice = ". Check the path, its permissions and free disk space." if isinstance(error, OSError) else ""
        ConsoleReporter().say(f"Error: {error}{advice}")
        sys.exit(1)
    finally:
        gc.freeze()  # or Python searches them all once more as it ends
