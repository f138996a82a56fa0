"""Predications: the claims of SemMedDB and PubTator, summed into one edge for each claim about two concepts."""

from pathlib import Path
from typing import NamedTuple

from kg.ingest.vocabulary import Vocabulary
from kg.store.source_tables import SourceTables
from kg.store.sql import connect, count, view_of_files
from loaders.rows import Table

ROWS_A_PASS = 600_000  # DuckDB cannot spill lists, so they are gathered a share at a time
SENTENCES_AN_EDGE = 5
INPUTS = (Table.PREDICATIONS, Table.RELATIONS)

# `end_concepts` has the concepts that each list of ids names. As in text, a gene's product also counts for the gene.
_ENDS = """
    CREATE TABLE end_concepts AS
    WITH lists AS (
        SELECT subject AS ids FROM predications UNION SELECT object FROM predications
        UNION SELECT subject FROM relations UNION SELECT object FROM relations
    ), refs AS (
        SELECT ids, CASE WHEN ':' IN part THEN '' WHEN part LIKE 'C%' THEN 'UMLS:' ELSE 'NCBIGene:' END || part AS ref
        FROM (SELECT ids, unnest(split(ids, '|')) AS part FROM lists)
    ), known AS (
        SELECT id, kind, gene, unnest([id] || xrefs || ['UMLS:' || cui FOR cui IN cuis]) AS ref
        FROM vocabulary WHERE generic IS NULL
    )
    SELECT DISTINCT ids, concept, thing, side FROM (
        SELECT ids, unnest([id, gene]) AS concept, coalesce(gene, id) AS thing,
               CASE kind WHEN 'Chemical' THEN 0 WHEN 'Disease' THEN 2 ELSE 1 END AS side
        FROM refs JOIN known USING (ref)
    ) WHERE concept NOT NULL
"""
# PubTator's order is no direction, so its ends are put in a fixed one.
_CLAIMS = """
    WITH given AS (
        SELECT pmid, sentence, predicate, subject, object, 'semmeddb' AS source FROM predications
        UNION ALL SELECT pmid, NULL, predicate, subject, object, 'pubtator' FROM relations
    ), resolved AS (
        SELECT pmid, sentence, source, predicate LIKE 'NEG\\_%' ESCAPE '\\' AS negated,
               CASE WHEN negated THEN predicate[5:] ELSE predicate END AS bare,
               source = 'pubtator' AND (x.side, x.thing) > (y.side, y.thing) AS turned, x.concept AS x, y.concept AS y
        FROM given JOIN end_concepts x ON x.ids = subject JOIN end_concepts y ON y.ids = object
        WHERE x.thing <> y.thing
    ), years AS (
        SELECT pmid, min(year) AS year, bool_or(withdrawn) AS withdrawn
        FROM (FROM article_states UNION ALL BY NAME FROM dates) GROUP BY pmid
    )
    SELECT if(turned, y, x) AS subject, if(turned, x, y) AS object, bare AS predicate, negated, source, pmid, year, text
    FROM resolved LEFT JOIN years USING (pmid) LEFT JOIN sentences USING (sentence, pmid)
    WHERE withdrawn IS NOT true
"""
# Articles come earliest first, so that a query with --until finds the sentences that it may see.
_EDGES = f"""
    WITH by_article AS (
        SELECT subject, object, predicate, negated, source, pmid, year, min(nullif(text, '')) AS text
        FROM share GROUP BY ALL
    ), gathered AS (
        SELECT subject, object, predicate, negated, source, min(year) AS first_year,
               list_sort(list([coalesce(year, 9999), pmid])) AS dated,
               list_sort(list(struct_pack(year := coalesce(year, 9999), pmid, text)) FILTER (text NOT NULL))
                   [:{SENTENCES_AN_EDGE}] AS evidence
        FROM by_article GROUP BY ALL
    ), edge AS (
        SELECT * EXCLUDE (dated, evidence), len(dated) AS articles,
               [each[2] FOR each IN dated] AS pmids, [each[1] % 9999 FOR each IN dated] AS years,
               [each.text FOR each IN evidence] AS sentences, [each.pmid FOR each IN evidence] AS sentence_pmids
        FROM gathered
    )
    SELECT *, stable_key(edge) AS digest FROM edge
"""


class Predications(NamedTuple):
    files: list[Path]
    edges: int
    unlinked: dict[str, int]  # rows that are kept and make no edge, by reason


def derive_predications(tables: SourceTables, vocabulary: Vocabulary, article_states: Path) -> Predications:
    folder = tables.folder
    with connect(folder) as sql:
        sql.execute("SET preserve_insertion_order = false")
        tables.attach(sql, *INPUTS, Table.SENTENCES, Table.DATES)
        view_of_files(sql, "vocabulary", *vocabulary.files)
        view_of_files(sql, "article_states", article_states)
        sql.execute(_ENDS)
        passes = 1 + sum(count(sql, table) for table in INPUTS) // ROWS_A_PASS
        # Sorted, so that each pass reads only its own stretch of the file.
        claims = sql.sql(f"SELECT *, hash(subject, object) % {passes} AS pass FROM ({_CLAIMS}) ORDER BY pass")
        claims.write_parquet(str(folder / "claims.parquet"), row_group_size=50_000)
        view_of_files(sql, "claims", folder / "claims.parquet")
        loose = "WHERE subject NOT IN (SELECT ids FROM end_concepts) OR object NOT IN (SELECT ids FROM end_concepts)"
        unlinked = {
            "predications about a generic concept, such as Patients": count(sql, f"predications {loose}"),
            "PubTator relations with an end that is generic, or in no loaded vocabulary (MeSH, HGNC)": count(
                sql, f"relations {loose}"
            ),
        }
        sql.execute("DROP TABLE end_concepts")

        files = [folder / f"edges-{number}.parquet" for number in range(passes)]
        for number, file in enumerate(files):
            sql.execute(f"CREATE OR REPLACE VIEW share AS FROM claims WHERE pass = {number}")
            sql.sql(_EDGES).write_parquet(str(file), row_group_size=20_000)
        view_of_files(sql, "edges", *files)
        return Predications(files, count(sql, "edges"), unlinked)
