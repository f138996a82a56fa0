"""One workspace of made-up articles serves the tests of the Explorer and of the Python API."""

import pytest

import kg
from kg.demo.corpus import write_corpus
from kg.scoring.measures import MEASURES
from tests.e2e.explorer.articles import ARTICLES
from tests.history import write_history
from tests.support import write_pubmed


@pytest.fixture(scope="package")
def graph(spare_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    spare_server.run_text("MATCH (n) DETACH DELETE n", {}, write=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_URI", spare_server.address.uri)
        patch.setenv("NEO4J_PASSWORD", spare_server.address.password)
        with kg.open(folder / "my-workspace", quiet=True) as graph:
            more = write_pubmed(folder / "more.xml", ARTICLES)
            graph.load(write_corpus(folder / "made-up").sources, write_history(folder).sources, more)
            yield graph


@pytest.fixture(scope="package")
def url(graph):
    return graph.explore(0).url


@pytest.fixture(autouse=True)
def _own_measures_end_with_the_test():
    before = dict(MEASURES)
    yield
    MEASURES.clear()
    MEASURES.update(before)
