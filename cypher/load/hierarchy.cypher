// Replace the parents of descriptors. $rows: [{id, parents}]
UNWIND $rows AS row
MATCH (c:Concept {id: row.id})
CALL (c) { MATCH (c)-[old:BROADER]->() DELETE old }
UNWIND row.parents AS id
MATCH (parent:Concept {id: id})
CREATE (c)-[:BROADER]->(parent)
