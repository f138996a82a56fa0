// Delete predications. $rows: [{id of the subject, digests}]
UNWIND $rows AS row
MATCH (subject:Concept {id: row.id})-[predication:PREDICATION]->() USING INDEX SEEK subject:Concept(id)
WHERE predication.digest IN row.digests
DELETE predication
