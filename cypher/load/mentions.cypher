// Add mentions. $rows: [{article: key, concept: id, facts}]
UNWIND $rows AS row
MATCH (article:Article {key: row.article}) USING INDEX SEEK article:Article(key)
MATCH (concept:Concept {id: row.concept}) USING INDEX SEEK concept:Concept(id)
CREATE (article)-[mention:MENTIONS]->(concept)
SET mention = row.facts
