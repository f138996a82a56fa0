// Add predications. $rows: [{subject, object: ids, facts}]
UNWIND $rows AS row
MATCH (subject:Concept {id: row.subject}) USING INDEX SEEK subject:Concept(id)
MATCH (object:Concept {id: row.object}) USING INDEX SEEK object:Concept(id)
CREATE (subject)-[predication:PREDICATION]->(object)
SET predication = row.facts
