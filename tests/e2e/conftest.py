import subprocess
import sys
from collections import Counter

import pytest

from kg.workspace import Workspace


@pytest.fixture(scope="module")
def new_managed(tmp_path_factory):
    """Makes workspaces with a Neo4j of their own, and stops them afterwards."""
    made = []

    def make():
        made.append(Workspace(tmp_path_factory.mktemp("home") / "my wörk, 1", managed=True))
        return made[-1]

    yield make
    for workspace in made:
        workspace.database.close()
        workspace.database.server.stop()


@pytest.fixture(scope="session")
def spare_server(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("spare"), managed=True) as workspace:
        yield workspace.database.graph
    workspace.database.server.stop()


@pytest.fixture
def new_external(spare_server, tmp_path_factory, monkeypatch):
    """Empties a running Neo4j and makes a workspace that uses it as a user's own server."""
    monkeypatch.setenv("NEO4J_URI", spare_server.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", spare_server.address.password)
    made = []

    def make():
        spare_server.run_text("MATCH (n) DETACH DELETE n", {}, write=True)
        made.append(Workspace(tmp_path_factory.mktemp("client")))
        return made[-1]

    yield make
    for workspace in made:
        workspace.database.close()


@pytest.fixture(scope="session")
def kg():
    def run(workspace, *words, succeeds=True):
        command = [sys.executable, "-m", "kg", "--home", workspace.home, *map(str, words)]
        finished = subprocess.run(command, capture_output=True, text=True)
        assert "Traceback" not in finished.stderr, finished.stderr
        assert (finished.returncode == 0) == succeeds, finished.stderr
        return finished

    return run


@pytest.fixture(scope="session")
def snapshot():
    """Every node and relationship that came from the sources, with all their properties."""

    def take(workspace):
        queries = (
            "MATCH (n) WHERE NOT n:KgGraph|KgSource|KgPart "
            "RETURN COLLECT { UNWIND labels(n) AS l RETURN l ORDER BY l } AS what, properties(n) AS facts",
            "MATCH (x)-[r]->(y) RETURN [x.id, type(r), y.id] AS what, properties(r) AS facts",
        )
        rows = [row for query in queries for row in workspace.cypher(query)[1]]
        return Counter(repr((row["what"], sorted(row["facts"].items()))) for row in rows)

    return take
