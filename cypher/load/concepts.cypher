// Add or replace vocabulary concepts of one $kind. $rows: their properties.
UNWIND $rows AS row
MERGE (c:Concept {id: row.id})
SET c += row, c.lower_name = null
REMOVE c:Gene:Protein:Disease:Chemical:Anatomy:Process:Organism:Other
SET c:$($kind)
