// Concepts that only articles name, whose name or abbreviation begins with $start, best known first.
// $until: a year, or null.
CALL () {
  MATCH (concept:Concept) WHERE concept.lower_name STARTS WITH $start
  RETURN concept, concept.name AS spelling
  UNION
  MATCH ()-[definition:DEFINES]->(concept:Concept) WHERE definition.lower STARTS WITH $start
  RETURN concept, definition.abbreviation AS spelling
}
WITH concept, spelling WHERE concept.articles > 0 AND ($until IS NULL OR concept.years[0] <= $until)
RETURN concept.id AS id, concept.name AS name, concept.kind AS kind, spelling
ORDER BY concept.articles DESC, id, spelling
LIMIT 5000
