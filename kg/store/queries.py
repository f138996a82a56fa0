"""The query files in cypher/."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def library() -> dict[str, str]:
    """Each query's text by its name, such as `top_hypotheses` or `rank/paths`."""
    root = Path(str(files("kg.cypher")))
    return {
        file.relative_to(root).with_suffix("").as_posix(): file.read_text(encoding="utf-8")
        for file in sorted(root.rglob("*.cypher"))
    }


def purpose(query: str) -> str:
    return query.splitlines()[0].removeprefix("// ")


def parameter_names(query: str) -> set[str]:
    return set(re.findall(r"\$(\w+)", query))
