// Give concepts their parents, which completes them. $rows: [{id, parents, digest}]
UNWIND $rows AS row
MATCH (c:Concept {id: row.id}) USING INDEX SEEK c:Concept(id)
SET c.digest = row.digest
WITH c, row
UNWIND row.parents AS id
MATCH (parent:Concept {id: id}) USING INDEX SEEK parent:Concept(id)
CREATE (c)-[:BROADER]->(parent)
