"""Applying the user's corrections: finding the concept that each one means."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from kg.store.source_tables import SourceTables
from kg.store.sql import Sql
from kg.store.tables import table, tuples
from kg.text.normalise import term_id
from loaders.corrections import ADD
from loaders.records import Block
from loaders.rows import Table

_ADDED = pa.schema(dict.fromkeys(("id", "name", "kind"), pa.string()))
_SYNONYMS = pa.schema(dict.fromkeys(("id", "name"), pa.string()))
# What each name or id can mean: the concepts that fit it in the best way that any does.
_MEANINGS = """
    WITH names AS (
        SELECT id, unnest([id, id[6:]]) AS name, 0 AS way FROM records WHERE id LIKE 'MESH:%'
        UNION ALL SELECT id, id, 0 FROM (SELECT id FROM records UNION SELECT id FROM owners UNION SELECT id FROM added)
        UNION ALL SELECT id, unnest([ref, split_part(ref, ':', 2)]), 0 FROM owners
        UNION ALL SELECT id, name, 1 FROM added
        UNION ALL SELECT id, name, 2 FROM records
        UNION ALL SELECT id, unnest(synonyms), 4 FROM records
        UNION ALL SELECT id, name, 6 FROM current_names JOIN owners USING (ref) WHERE preferred
    )
    SELECT text, list_sort(list(DISTINCT id)) FROM (
        FROM (SELECT unnest($texts::VARCHAR[]) AS text) JOIN names ON lower(name) = lower(text)
        QUALIFY rank() OVER (PARTITION BY text ORDER BY way + (way > 1 AND name <> text)::INT) = 1
    ) GROUP BY text
"""


class Corrections(NamedTuple):
    blocks: list[Block]
    unapplied: list[str]  # messages


def apply_corrections(sql: Sql, tables: SourceTables) -> Corrections:
    """Gives `sql` the tables `added`, of new concepts, and `added_synonyms`."""
    rows = [
        (source.path, *row)
        for source, file in tables.files(Table.CORRECTIONS).items()
        for row in tuples(pq.ParquetFile(file).iter_batches())
    ]
    new = sorted({(term, kind) for _, _, action, term, concept, kind in rows if action == ADD and not concept})
    added = {term_id(term).replace("TERM:", "USER:", 1): (term, kind) for term, kind in reversed(new)}
    sql.register("added", table([(concept, *facts) for concept, facts in added.items()], _ADDED))
    texts = sorted({concept for *_, concept, _ in rows if concept})
    meanings = dict(sql.execute(_MEANINGS, {"texts": texts}).fetchall()) if texts else {}

    synonyms, blocks, unapplied = set(), set(), []
    for path, line, action, term, concept, _ in rows:
        is_own_term = action != ADD and concept.startswith("TERM:")
        ids = [concept] if is_own_term else meanings.get(concept, [])
        if concept and len(ids) != 1:
            problem = (
                f"can mean {' or '.join(ids[:5])}. Give one of these ids."
                if ids
                else "is in no loaded vocabulary. Check it with `kg find`, or add it in a row of its own."
            )
            unapplied.append(f"{path}, line {line}: {concept!r} {problem}")
        elif action != ADD:
            blocks.add(Block(term, ids[0] if concept else None))
        elif concept:
            synonyms.add((ids[0], term))
    sql.register("added_synonyms", table(sorted(synonyms), _SYNONYMS))
    return Corrections(sorted(blocks, key=repr), unapplied)
