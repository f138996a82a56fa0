// Replace the counts of concepts. $rows: [{id, facts}]
UNWIND $rows AS row
MATCH (c:Concept {id: row.id}) USING INDEX SEEK c:Concept(id)
SET c += row.facts
