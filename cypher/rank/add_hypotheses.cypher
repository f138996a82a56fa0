// Add hypotheses. $rows: [{a, c: ids, facts}]
UNWIND $rows AS row
MATCH (a:Concept {id: row.a}) USING INDEX SEEK a:Concept(id)
MATCH (c:Concept {id: row.c}) USING INDEX SEEK c:Concept(id)
CREATE (a)-[hypothesis:HYPOTHESIS]->(c)
SET hypothesis = row.facts
