// The names and synonyms of these concept $ids.
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
UNWIND [c.name] + coalesce(c.synonyms, []) AS name
RETURN DISTINCT name
