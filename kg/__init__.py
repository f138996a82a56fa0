"""Literature-based discovery on Neo4j.

import kg

with kg.open("my-workspace") as graph:
    ranking = graph.rank("HAND", targets=["CCR5", "APOE"])
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kg.api.knowledge_graph import KnowledgeGraph, connect, open
    from kg.api.measures import measure, measures
    from kg.api.subgraphs import to_py2neo
    from kg.errors import KgError
    from kg.scoring.pair import Pair
    from loaders.files import InputError

__all__ = ["InputError", "KgError", "KnowledgeGraph", "Pair", "connect", "measure", "measures", "open", "to_py2neo"]

# Every command imports this package, so its names are imported only when they are used.
_MODULES = {
    **dict.fromkeys(["KnowledgeGraph", "connect", "open"], "kg.api.knowledge_graph"),
    **dict.fromkeys(["measure", "measures"], "kg.api.measures"),
    "to_py2neo": "kg.api.subgraphs",
    "KgError": "kg.errors",
    "Pair": "kg.scoring.pair",
    "InputError": "loaders.files",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'kg' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
