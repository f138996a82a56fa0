// The synonyms of these concept $ids.
UNWIND $ids AS id
MATCH (concept:Concept {id: id}) USING INDEX SEEK concept:Concept(id)
RETURN id, coalesce(concept.synonyms, []) AS synonyms
