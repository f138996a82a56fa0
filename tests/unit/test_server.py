import hashlib
import os
import socket
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kg.errors import KgError
from kg.progress import Reporter
from kg.server.jars import NEO4J_VERSION, Jar, ensure_jars, locked_jars
from kg.server.settings import LOOPBACK, Ports, free_ports
from tests.support import ROOT, program, write

CONTENT = b"not really a jar"
JAR = Jar("org.example:thing:1.0", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def served_jar(tmp_path, monkeypatch):
    file = tmp_path / "org/example/thing/1.0/thing-1.0.jar"
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    with ThreadingHTTPServer((LOOPBACK, 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("KG_MAVEN_MIRROR", f"http://{LOOPBACK}:{server.server_port}")
        yield file
        server.shutdown()


def test_a_damaged_jar_is_downloaded_again(served_jar, tmp_path):
    (path,) = ensure_jars([JAR], tmp_path / "jars", Reporter())
    path.write_bytes(b"damaged")
    assert ensure_jars([JAR], tmp_path / "jars", Reporter())[0].read_bytes() == CONTENT


def test_a_download_with_the_wrong_hash_is_not_kept(served_jar, tmp_path):
    served_jar.write_bytes(b"something else")
    with pytest.raises(KgError, match="wrong SHA-256"):
        ensure_jars([JAR], tmp_path / "jars", Reporter())
    assert not list((tmp_path / "jars").rglob("*.jar"))


def test_a_failed_download_says_what_to_do(served_jar, tmp_path):
    served_jar.unlink()
    with pytest.raises(KgError, match="Check the network"):
        ensure_jars([JAR], tmp_path / "jars", Reporter())


def test_a_taken_port_is_avoided():
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        assert len({port, *free_ports(Ports(port, port))}) == 3


def test_compose_gives_the_same_neo4j_on_loopback_with_no_default_password(tmp_path):
    no_settings = write(tmp_path / "empty.env", "")
    command = [program("docker-compose"), "--file", ROOT / "docker-compose.yml", "--env-file", no_settings, "config"]
    assert "NEO4J_PASSWORD" in subprocess.run(command, capture_output=True, text=True).stderr
    with_password = os.environ | {"NEO4J_PASSWORD": "made-up-password"}
    config = subprocess.run(command, capture_output=True, text=True, env=with_password, check=True).stdout
    assert f"neo4j:{NEO4J_VERSION}" in config
    assert config.count(LOOPBACK) == 2
    assert f"org.neo4j:neo4j:{NEO4J_VERSION}" in [jar.coordinates for jar in locked_jars()]
