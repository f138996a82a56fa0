// Of the concepts whose ids are in $rows, delete those that no vocabulary, article or saved run has.
UNWIND $rows AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
WHERE c.revised IS NULL AND NOT EXISTS { (c)-[:MENTIONS|HYPOTHESIS]-() }
DETACH DELETE c
