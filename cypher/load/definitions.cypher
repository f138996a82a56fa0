// Add the abbreviations that articles define. $rows: [{article: key, concept: id, facts}]
UNWIND $rows AS row
MATCH (article:Article {key: row.article})
MATCH (concept:Concept {id: row.concept})
CREATE (article)-[definition:DEFINES]->(concept)
SET definition = row.facts
