// Concepts that only visible articles name, by id or lower-case name, with the abbreviations they are given.
// $rows: [{text, ids, lower}]; $until: a year, or null.
UNWIND $rows AS row
CALL (row) {
  MATCH (concept:Concept) WHERE concept.id IN row.ids RETURN concept
  UNION
  MATCH (concept:Concept {lower_name: row.lower}) RETURN concept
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
