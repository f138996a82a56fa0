// The MeSH records that a gene stands for.
MATCH (record:Concept) WHERE record.gene IS NOT NULL AND record.id STARTS WITH 'MESH:'
RETURN record.gene AS gene, record.id AS id, record.name AS name
ORDER BY id
