// Of these concept $ids, delete those that no vocabulary, article or saved run has.
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
WHERE c.revised IS NULL AND NOT EXISTS { (c)-[:MENTIONS|HYPOTHESIS]-() }
DETACH DELETE c
