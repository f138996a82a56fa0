"""What a database says of itself: whose it is, its format, and whether a load is unfinished."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kg.errors import KgError
from kg.store.graph import Graph

FORMAT_VERSION = 1
CHANGED_MEANWHILE = "A load changed the graph while this ran, so nothing was saved. Run the command again."


@dataclass(frozen=True)
class GraphState:
    is_empty: bool = True
    format: int = FORMAT_VERSION
    revision: str = ""  # a digest of the loaded sources
    vocabulary: str = ""  # a digest of the vocabularies; empty while they are being written
    tagging: str = ""  # what every article is tagged with
    loaded: frozenset[str] = frozenset()  # digests of files
    unfinished: list[str] = field(default_factory=list)  # paths of files

    def require_finished(self, command: Callable[..., str]) -> None:
        if self.unfinished:
            raise KgError(
                "A load is running, or was interrupted, so the graph is incomplete. Wait for it, or finish it "
                f"with: {command('load', *self.unfinished)}"
            )

    def require_revision(self, revision: str) -> None:
        if self.unfinished or self.revision != revision:
            raise KgError(CHANGED_MEANWHILE)

    def require_loaded(self, command: Callable[..., str]) -> None:
        self.require_finished(command)
        if not self.loaded:
            raise KgError("Nothing is loaded yet. Start with `kg load PATH...`, or try `kg demo`.")


def read_state(graph: Graph) -> GraphState:
    """The graph's state. A database that is someone else's, or of a newer format, is refused."""
    (row,) = graph.read("state")
    facts = row["facts"]
    if facts is None:
        if row["has_nodes"]:
            raise KgError(
                f"The database at {graph.address.uri} holds data that kg did not write, so kg leaves it alone. "
                "Point NEO4J_URI or NEO4J_DATABASE at an empty database, or unset them."
            )
        return GraphState()
    if facts["format"] > FORMAT_VERSION:
        raise KgError(
            f"This graph has format {facts['format']}, and this kg reads format {FORMAT_VERSION}. Upgrade kg."
        )
    return GraphState(
        is_empty=False,
        format=facts["format"],
        revision=facts.get("revision", ""),
        vocabulary=facts.get("vocabulary", ""),
        tagging=facts.get("tagging", ""),
        loaded=frozenset(source["digest"] for source in row["sources"] if source["finished"]),
        unfinished=sorted(source["path"] for source in row["sources"] if not source["finished"]),
    )
