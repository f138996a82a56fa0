// Add links. $rows: [{source, target: elements, facts}]
UNWIND $rows AS row
MATCH (source) WHERE elementId(source) = row.source
MATCH (target) WHERE elementId(target) = row.target
CREATE (source)-[link:CO_OCCURS]->(target)
SET link = row.facts
