// Add the concepts of one $kind that articles name and no vocabulary has. $rows: [{id}]
UNWIND $rows AS row
MERGE (c:Concept {id: row.id})
REMOVE c:Gene:Protein:Disease:Chemical:Anatomy:Process:Organism:Other
SET c:$($kind), c.kind = $kind
