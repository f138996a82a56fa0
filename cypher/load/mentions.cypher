// Add mentions. $rows: [{article: key, concept: id, facts}]
UNWIND $rows AS row
MATCH (article:Article {key: row.article})
MATCH (concept:Concept {id: row.concept})
CREATE (article)-[mention:MENTIONS]->(concept)
SET mention = row.facts
