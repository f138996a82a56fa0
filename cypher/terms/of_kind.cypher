// Vocabulary concepts of a $kind. A gene stands for the records of its product. $until: a year, or null.
// Of all but genes, only those in a visible article: most of MeSH is in none.
MATCH (record:Concept {kind: $kind})
WHERE record.revised IS NOT NULL AND ($kind = 'Gene' OR record.articles > 0 AND ($until IS NULL OR record.years[0] <= $until))
MATCH (concept:Concept {id: coalesce(record.gene, record.id)}) USING INDEX SEEK concept:Concept(id)
RETURN DISTINCT concept.id AS id, concept.name AS name, concept.kind AS kind
ORDER BY id
