// Concepts that only visible articles name, by id or lower-case name, with the abbreviations they are given.
// $rows: [{text, ids, lower}]; $until: a year, or null.
UNWIND $rows AS row
CALL (row) {
  UNWIND row.ids AS id
  MATCH (concept:Concept {id: id}) USING INDEX SEEK concept:Concept(id) RETURN concept
  UNION
  MATCH (concept:Concept {lower_name: row.lower}) USING INDEX SEEK concept:Concept(lower_name) RETURN concept
}
WITH row, concept
WHERE concept.revised IS NULL AND EXISTS {
  (concept)<-[:MENTIONS]-(article) WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
}
RETURN row.text AS text, concept.id AS id, concept.name AS name, concept.kind AS kind,
       COLLECT {
         MATCH (concept)<-[definition:DEFINES]-(article)
         WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
         RETURN DISTINCT definition.lower
       } AS abbreviations
ORDER BY id
