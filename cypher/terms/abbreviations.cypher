// What visible articles define these lower-case $abbreviations as. $until: a year, or null.
UNWIND $abbreviations AS lower
MATCH (article:Article)-[definition:DEFINES {lower: lower}]->(concept:Concept)
USING INDEX SEEK definition:DEFINES(lower)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
RETURN lower, definition.abbreviation AS abbreviation, concept.id AS id, concept.name AS name,
       concept.kind AS kind, count(*) AS articles
ORDER BY articles DESC, id, abbreviation
