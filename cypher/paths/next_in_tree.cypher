// The name of each of these concept $ids, and those of its parents and children.
UNWIND $ids AS id
MATCH (c:Concept {id: id})-[:BROADER]-(next) USING INDEX SEEK c:Concept(id)
WITH c, collect(next.name) AS names
RETURN c.id AS id, [c.name] + names AS names
