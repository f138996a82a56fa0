// Add links. $rows: [{source, target: ids, facts}]
UNWIND $rows AS row
MATCH (source:Concept {id: row.source}) USING INDEX SEEK source:Concept(id)
MATCH (target:Concept {id: row.target}) USING INDEX SEEK target:Concept(id)
CREATE (source)-[link:CO_OCCURS]->(target)
SET link = row.facts
