"""The Python interface. The command line is a thin layer on it."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from platformdirs import user_data_path

from kg.cache import digest
from kg.database import Database
from kg.discovery.typed import target_entries, typed_term
from kg.errors import KgError
from kg.progress import Reporter, counted
from kg.store.address import address_from_environment
from kg.store.queries import library, parameter_names
from kg.store.state import GraphState, read_state

# The heavy libraries are imported by the commands that need them, so that the others start quickly.
if TYPE_CHECKING:
    from kg.discovery.literature import Literature
    from kg.discovery.ranking import Ranking
    from kg.discovery.search import Hit, Search
    from kg.discovery.spellings import Spellings
    from kg.ingest.load import LoadReport

StrPath = str | os.PathLike[str]


def default_home() -> Path:
    return Path(os.environ.get("KG_HOME") or user_data_path("kg")).expanduser().resolve()


class Workspace:
    """A graph and its caches. NEO4J_URI chooses the user's own server, unless `managed` is set."""

    def __init__(self, home: StrPath | None = None, reporter: Reporter | None = None, *, managed: bool = False) -> None:
        self.home = Path(home).expanduser().resolve() if home else default_home()
        self.reporter = reporter or Reporter()
        home_option = [] if self.home == default_home() else ["--home", str(self.home)]
        self.database = Database(self.home, None if managed else address_from_environment(), self.reporter, home_option)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.database.close()

    def load(
        self, paths: Iterable[StrPath], *, kind: str | None = None, corpus_only: bool = False, abandon: bool = False
    ) -> "LoadReport":
        from kg.ingest.load import load

        return load(self.database, map(Path, paths), kind, corpus_only, abandon)

    def state(self) -> GraphState:
        return read_state(self.database.graph) if self.database.exists else GraphState()

    def status(self) -> dict[str, Any]:
        state = self.state()
        facts: dict[str, Any] = {"workspace": str(self.home)}
        if self.database.exists:
            facts["neo4j"] = self.database.graph.address.uri
        facts["state"] = "unfinished load" if state.unfinished else "ready" if state.loaded else "empty"
        if not state.is_empty:
            facts |= {
                "format": state.format,
                "files": len(state.loaded),
                **self.database.graph.read("status")[0],
            }
        return facts

    def find(self, text: str, *, until: int | None = None, limit: int = 10) -> "list[Hit]":
        state, _, search = self.open_literature(until)
        text = typed_term(text)
        hits = search.find(search.resolver.resolve([text])[text], limit)
        self.state().require_revision(state.revision)
        return hits

    def mentions(self, term: str, *, until: int | None = None) -> "Spellings":
        """The spellings that were matched to a concept, each with its sentences."""
        from kg.discovery.spellings import spellings_of

        state, _, search = self.open_literature(until)
        spellings = spellings_of(self.database.graph, search.require(typed_term(term)).subject, until)
        self.state().require_revision(state.revision)
        return spellings

    def rank(
        self,
        a: str | None = None,
        *,
        targets: StrPath | Sequence[str] | None = None,
        kind: str | None = None,
        pairs: StrPath | None = None,
        by: str = "score",
        new: bool = False,
        min_articles: int = 1,
        until: int | None = None,
    ) -> "Ranking":
        """Rank `targets` (a file or a list) or all of a `kind` against `a`, or rank a file of `pairs`."""
        from kg.discovery.questions import Asker
        from kg.discovery.ranking import rank
        from kg.discovery.runs import save_run
        from kg.discovery.training import trained_scorer
        from kg.scoring.measures import MEASURES
        from loaders.term_lists import read_pairs

        if [targets, kind, pairs].count(None) != 2 or (a is None) == (pairs is None):
            raise KgError("Give --a TERM with either --targets FILE or --kind KIND, or give --pairs FILE alone.")
        by = by.lower()
        if by not in MEASURES:
            raise KgError(f"--by {by} is not a measure. Choose from: {', '.join(MEASURES)}.")
        pair_entries = read_pairs(Path(pairs)) if pairs else []
        entries = [] if targets is None else target_entries(targets, with_gaps=True)

        state, literature, search = self.open_literature(until)
        asker = Asker(literature, search, self.reporter, self.home / "reports")
        settings: dict[str, Any] = {"by": by, "new": new, "until": until, "kind": kind and kind.lower()}
        settings["min_articles"] = min_articles
        if a is None:
            questions = asker.pairs(pair_entries)
            typed = [f"{x.text}\t{y.text}" for x, y in pair_entries]
        else:
            start = asker.start(typed_term(a))
            questions = asker.of_kind(a, start, kind) if kind else asker.targets(a, start, entries)
            typed = [entry.text for entry in entries]
            settings |= {"a": start.id, "a_name": start.name}

        get_scorer = partial(trained_scorer, self.database, state.revision, literature)
        ranking = rank(questions, literature, get_scorer, self.reporter, by=by, new=new, min_articles=min_articles)
        ranking.run = digest(settings | {"a_name": None}, sorted({text.lower() for text in typed}))[:10]
        save_run(self.database.graph, ranking, settings | {"revision": state.revision, "kg_version": version("kg")})
        return ranking

    def cypher(
        self, query: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> tuple[list[str], list[dict[str, Any]]]:
        """Run Cypher, or a query of the library by name, and return the columns and the rows."""
        parameters = parameters or {}
        if query in library():
            query = library()[query]
            parameters = dict.fromkeys(parameter_names(query)) | parameters
        state = self.state()
        state.require_finished(self.database.command)
        if write:
            state.require_loaded(self.database.command)  # or the next load would take the data for another's
        columns, records = self.database.graph.run_text(query, parameters, write=write)
        if not write:
            self.state().require_revision(state.revision)
        return columns, [dict(zip(columns, record, strict=True)) for record in records]

    def open_literature(self, until: int | None) -> "tuple[GraphState, Literature, Search]":
        """What every query starts from. An empty or unfinished graph is refused."""
        from kg.discovery.literature import Literature
        from kg.discovery.search import Search
        from kg.text.lexicon import Lexicon

        if until is not None and not 1000 <= until <= 9999:
            raise KgError(f"--until {until} is not a year. Give four digits, such as 2010.")
        state = self.state()
        state.require_loaded(self.database.command)
        graph = self.database.graph
        if until and (undated := graph.read("train/visible", until=until)[0]["undated"]):
            self.reporter.say(f"--until {until} leaves out {counted(undated, 'article')} with no year.")
        literature = Literature(graph, until)
        return state, literature, Search(literature, Lexicon(self.database.lexicon_folder(state.vocabulary)))
