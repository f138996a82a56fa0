"""One workspace of made-up articles serves the tests of the Explorer and of the Python API."""

import pytest

import kg
from kg.demo.corpus import write_corpus
from kg.scoring.measures import MEASURES
from tests.e2e.explorer.articles import ARTICLES
from tests.support import write_pubmed


@pytest.fixture(scope="package")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    graph = kg.open(folder / "my-workspace", quiet=True)
    try:
        graph.load(write_corpus(folder / "made-up").sources, write_pubmed(folder / "more.xml", ARTICLES))
        yield graph
    finally:
        graph.close(stop_server=True)


@pytest.fixture(scope="package")
def url(graph):
    return graph.explore(0).url


@pytest.fixture(autouse=True)
def _own_measures_end_with_the_test():
    before = dict(MEASURES)
    yield
    MEASURES.clear()
    MEASURES.update(before)
