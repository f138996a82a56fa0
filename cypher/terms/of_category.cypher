// Concepts in a visible article that have one of these semantic $types or, with $drugs, a pharmacological action.
// A gene stands for the records of its product. $until: a year, or null.
MATCH (record:Concept)
WHERE record.articles > 0 AND ($until IS NULL OR record.years[0] <= $until)
  AND ($drugs AND record.actions IS NOT NULL OR any(type IN record.semantic_types WHERE type IN $types))
MATCH (concept:Concept {id: coalesce(record.gene, record.id)}) USING INDEX SEEK concept:Concept(id)
RETURN DISTINCT concept.id AS id, concept.name AS name, concept.kind AS kind
