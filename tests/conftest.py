import os

import pytest
from hypothesis import settings

from kg.fetch.sites import SITES
from tests.publishers import Publishers

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _private_environment(tmp_path_factory):
    """No test may reach the developer's own graph, or a publisher's server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("NEO4J_", "NCBI_"))]:
            patch.delenv(name)
        patch.setenv("KG_HOME", str(tmp_path_factory.mktemp("default-home")))
        # These servers end before Java's best compiler would repay its work, which is a third of their time.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        for site in SITES:
            patch.setenv(site.variable, "no-address")  # refused before any connection is made
        yield


@pytest.fixture
def publishers(monkeypatch):
    """A loopback server in place of every publisher, and no waiting for it."""
    server = Publishers()
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("kg.fetch.web.FIRST_WAIT", 0.001)
    monkeypatch.setattr("kg.fetch.eutils.SPACING", 0)
    yield server
    server.close()
