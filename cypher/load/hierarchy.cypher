// Replace the parents of descriptors. $rows: [{id, parents}]
UNWIND $rows AS row
MATCH (c:Concept {id: row.id}) USING INDEX SEEK c:Concept(id)
CALL (c) { MATCH (c)-[old:BROADER]->() DELETE old }
UNWIND row.parents AS id
MATCH (parent:Concept {id: id}) USING INDEX SEEK parent:Concept(id)
CREATE (c)-[:BROADER]->(parent)
