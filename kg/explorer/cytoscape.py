"""Cytoscape.js, which arrives as a pinned WebJar by the same route as Neo4j's jars."""

from zipfile import ZipFile

from kg.progress import Reporter
from kg.server.jars import Jar, ensure_jars, jar_folder

VERSION = "3.33.1"
WEBJAR = Jar(
    f"org.webjars.npm:cytoscape:{VERSION}",
    1_454_324,
    "62ca1549b677163bd154184ac3b2d9686b082708d1c3364ca969e18869e107e5",
)


def cytoscape_module(reporter: Reporter) -> bytes:
    (path,) = ensure_jars([WEBJAR], jar_folder(), reporter, f"Cytoscape.js {VERSION}", "MIT")
    with ZipFile(path) as jar:
        return jar.read(f"META-INF/resources/webjars/cytoscape/{VERSION}/dist/cytoscape.esm.min.mjs")
