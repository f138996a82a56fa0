// Add hypotheses. $rows: [{a, c: ids, facts}]
UNWIND $rows AS row
MATCH (a:Concept {id: row.a})
MATCH (c:Concept {id: row.c})
CREATE (a)-[hypothesis:HYPOTHESIS]->(c)
SET hypothesis = row.facts
