// Add the abbreviations that articles define. $rows: [{article: key, concept: id, facts}]
UNWIND $rows AS row
MATCH (article:Article {key: row.article}) USING INDEX SEEK article:Article(key)
MATCH (concept:Concept {id: row.concept}) USING INDEX SEEK concept:Concept(id)
CREATE (article)-[definition:DEFINES]->(concept)
SET definition = row.facts
