"""Which files a load reads, and which earlier ones they replace."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from kg.cache import digest
from kg.store.state import GraphState, Source
from loaders.sources import FORMATS
from loaders.split_files import parts_of

ABANDONED = "abandoned"


def new_sources(formats: dict[Path, str], state: GraphState, corpus_only: bool) -> dict[Path, Source]:
    contents = {path: _content(path) for path in formats}
    # What concerns a corpus changes with the corpus, so a part of a file goes by all that was loaded with it.
    company = digest(sorted({*contents.values(), *(source.content for source in state.loaded)}))
    seen = {source.digest for source in state.loaded}
    sources = {}
    for path, kind in formats.items():
        content = contents[path]
        identity = f"{content}-{company}" if corpus_only and FORMATS[kind].is_large else content
        if not seen & {content, identity}:
            seen.add(identity)
            sources[path] = Source(identity, str(path.absolute()), kind, content)
    return sources


def abandoned(state: GraphState) -> list[Source]:
    """Records of the unfinished files. Some of their articles may be in the graph, and none of their tables."""
    return [Source(f"{source.content}-{ABANDONED}", source.path, ABANDONED, source.content) for source in state.pending]


def replaced_by(new: Iterable[Source], state: GraphState) -> list[Source]:
    """A file replaces an earlier part of itself, and a file of corrections its earlier content."""
    new = [source for source in new if source.kind != ABANDONED]
    contents = {source.content for source in new}
    edited = {source.path for source in new if source.kind == "corrections"}
    return [
        old for old in state.loaded if old.content in contents or (old.kind == "corrections" and old.path in edited)
    ]


def _content(path: Path) -> str:
    sha256 = hashlib.sha256()
    for part in parts_of(path):
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: sha256)
    return sha256.hexdigest()
