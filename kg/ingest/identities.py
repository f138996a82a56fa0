"""Which node each CUI and each gene id belongs to, so that one thing is one node whoever names it."""

import pyarrow as pa

from kg.store.source_tables import SourceTables
from kg.store.sql import Sql
from loaders.rows import Table
from loaders.semantic_types import SEMANTIC_TYPES

# Of several copies of a MeSH or HGNC record, the latest and then the fullest.
_RECORDS = """
    CREATE TABLE records AS FROM concepts
    QUALIFY row_number() OVER (
        PARTITION BY id ORDER BY revised DESC, len(synonyms) DESC, len(tree_numbers) DESC, concepts
    ) = 1
"""
_SUCCESSORS = """
    CREATE TABLE successors AS
    WITH RECURSIVE step AS (SELECT cui, min(successor) AS successor FROM umls_merges GROUP BY cui),
    chain AS (
        SELECT *, 1 AS depth FROM step
        UNION ALL
        SELECT chain.cui, step.successor, depth + 1 FROM chain JOIN step ON chain.successor = step.cui WHERE depth < 20
    )
    SELECT cui, arg_max(successor, depth) AS successor FROM chain GROUP BY cui;

    CREATE VIEW current_names AS
    SELECT 'UMLS:' || coalesce(successor, cui) AS ref, name, preferred AND successor IS NULL AS preferred,
           term_type, record
    FROM umls_names LEFT JOIN successors USING (cui) WHERE name <> ''
"""
# A MeSH record holds many CUIs. Only the one with its heading is that record; the others are narrower or related.
_OWNERS = """
    CREATE TABLE umls_records AS
    SELECT ref, min(record) FILTER (record LIKE 'HGNC:%') AS gene,
           max(record) FILTER (record LIKE 'MESH:%' AND term_type IN ('MH', 'NM')) AS heading,
           max(record) FILTER (record LIKE 'MESH:%') AS filed_under
    FROM current_names WHERE record NOT NULL GROUP BY ref;

    CREATE TABLE owners AS
    SELECT ref, coalesce(gene, heading, ref) AS id
    FROM (SELECT DISTINCT ref FROM current_names) LEFT JOIN umls_records USING (ref)
    UNION ALL
    SELECT ref, min(id) FROM (SELECT unnest(xrefs) AS ref, id FROM records) WHERE ref LIKE 'NCBIGene:%' GROUP BY ref
"""
# SemMedDB calls many proteins genes.
_PREDICATION_ENDS = """
    CREATE TABLE ends AS
    WITH listed AS (
        SELECT subject AS ids, subject_name AS names, subject_type AS type, subject_generic AS generic FROM predications
        UNION
        SELECT object, object_name, object_type, object_generic FROM predications
    ), parts AS (
        SELECT unnest(split(ids, '|')) AS part, type, generic,
               trim(unnest(CASE WHEN '|' IN ids THEN split(names, '|') ELSE [names] END)) AS name
        FROM listed
    )
    SELECT CASE WHEN part LIKE 'C%' THEN 'UMLS:' || coalesce(successor, part) ELSE 'NCBIGene:' || part END AS ref,
           CASE WHEN name NOT IN ('', 'None') THEN name END AS name,
           CASE WHEN type = 'gngm' AND NOT regexp_matches(name, '(?i)\\b(gene|allele)') THEN 'aapp' ELSE type END
               AS abbreviation,
           generic AND part LIKE 'C%' AS generic
    FROM parts LEFT JOIN successors ON cui = part WHERE part <> '';

    CREATE TABLE generic AS
    SELECT ref FROM ends WHERE generic
    UNION SELECT 'UMLS:' || coalesce(successor, cui) FROM generic_concepts LEFT JOIN successors USING (cui)
"""
# An end that no vocabulary knows by id is the one concept of that name, or else a concept of its own.
_UNKNOWN_ENDS = """
    CREATE TABLE unknown AS
    SELECT ref, min(name) AS name, lower(min(name)) || CASE WHEN ref LIKE 'UMLS:%' THEN '' ELSE ' gene' END AS key
    FROM ends ANTI JOIN owners USING (ref) GROUP BY ref;

    INSERT INTO owners
    WITH names AS (
        SELECT id, name || CASE WHEN kind = 'Gene' THEN ' gene' ELSE '' END AS name FROM records
        UNION ALL
        SELECT id, unnest([name FOR name, number IN synonyms IF roles[number] = 's']) FROM records
        WHERE id LIKE 'MESH:D%'
        UNION ALL
        SELECT record, name || ' gene' FROM current_names WHERE term_type = 'ACR' AND record LIKE 'HGNC:%'
    ), sole AS (
        SELECT lower(name) AS key, min(id) AS id FROM names WHERE lower(name) IN (SELECT key FROM unknown)
        GROUP BY ALL HAVING min(id) = max(id)
    )
    SELECT ref, coalesce(id, ref) FROM unknown LEFT JOIN sole USING (key) WHERE id NOT NULL OR ref NOT IN (FROM generic)
"""


def settle_identities(sql: Sql, tables: SourceTables) -> None:
    """Fill the tables above. `owners` gives the node `id` of each `ref`, such as UMLS:C0002395 or NCBIGene:348."""
    umls = (Table.UMLS_NAMES, Table.UMLS_TYPES, Table.UMLS_PARENTS, Table.UMLS_MERGES)
    tables.attach(sql, Table.CONCEPTS, *umls, Table.PREDICATIONS, Table.GENERIC_CONCEPTS)
    sql.register("semantic_types", pa.Table.from_pylist([each._asdict() for each in SEMANTIC_TYPES]))
    for statements in (_RECORDS, _SUCCESSORS, _OWNERS, _PREDICATION_ENDS, _UNKNOWN_ENDS):
        sql.execute(statements)
