"""The tables that a load hands to either writer."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

_TEXT, _INT, _FLAG = pa.string(), pa.int64(), pa.bool_()
_TEXTS, _INTS = pa.list_(_TEXT), pa.list_(_INT)

CONCEPT_RECORDS = pa.schema(
    {
        "id": _TEXT,
        "name": _TEXT,
        "kind": _TEXT,
        "synonyms": _TEXTS,
        "roles": _TEXT,
        "tree_numbers": _TEXTS,
        "mapped_to": _TEXTS,
        "xrefs": _TEXTS,
        "revised": _INT,
        "cuis": _TEXTS,
        "semantic_types": _TEXTS,
    }
)
CONCEPTS = CONCEPT_RECORDS.append(pa.field("gene", _TEXT))

_ARTICLE_FACTS = {
    "id": _TEXT,
    "pmid": _INT,
    "title": _TEXT,
    "abstract": _TEXT,
    "year": _INT,
    "headings": _TEXTS,
    "retracted": _FLAG,
    "version": _INT,
    "revised": _INT,
    "release": _INT,
}
ARTICLE_RECORDS = pa.schema({**_ARTICLE_FACTS, "deleted": _FLAG, "line": _INT})
ARTICLES = pa.schema({**_ARTICLE_FACTS, "key": _INT, "copies": _TEXT, "tagging": _TEXT})
DELETIONS = pa.schema({"id": _TEXT, "copies": _TEXT})

MENTION_FACTS = {
    "in_title": _FLAG,
    "count": _INT,
    "indexed": _FLAG,
    "major": _FLAG,
    "spans": _INTS,
    "linked": _FLAG,
    "name": _TEXT,  # the article's name for a concept that no vocabulary has
}
MENTIONS = pa.schema(
    {"article": _INT, "concept": _TEXT, "kind": _TEXT, "year": _INT, "retracted": _FLAG, **MENTION_FACTS}
)
NODES = pa.schema({"node": _INT, "concept": _TEXT})  # the key of each concept id
DEFINITION_FACTS = {"abbreviation": _TEXT, "lower": _TEXT, "long_form": _TEXT}
DEFINITIONS = pa.schema({"article": _INT, "concept": _TEXT, **DEFINITION_FACTS})


class ArticleBatch(NamedTuple):
    articles: pa.Table
    deletions: pa.Table
    mentions: pa.Table
    definitions: pa.Table


class VocabularyChange(NamedTuple):
    concepts: pa.Table  # new or changed
    parents: dict[str, list[str]]  # of each descriptor whose parents changed


def stable_key(identifier: str) -> int:
    """A 63-bit hash. Articles in key order are a random sample that is the same in every workspace."""
    return int.from_bytes(hashlib.blake2b(identifier.encode(), digest_size=8).digest()) >> 1


def table(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    return pa.table([[row[index] for row in rows] for index in range(len(schema))], schema=schema)
