// Add or replace vocabulary concepts of one $kind, with no parents yet. $rows: their properties.
UNWIND $rows AS row
MERGE (c:Concept {id: row.id})
SET c += row, c.lower_name = null
REMOVE c:Gene:Protein:Disease:Chemical:Anatomy:Process:Organism:Other
SET c:$($kind)
WITH c
MATCH (c)-[old:BROADER]->()
DELETE old
