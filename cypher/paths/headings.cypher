// The MeSH terms of the articles with these $keys: their indexing or, if they have none, those in their text.
UNWIND $keys AS key
MATCH (article:Article {key: key})-[mention:MENTIONS]->(concept) USING INDEX SEEK article:Article(key)
WITH key, mention, concept.id AS id WHERE id STARTS WITH 'MESH:D'
WITH key, collect(id) AS found, collect(CASE WHEN mention.indexed THEN id END) AS indexed
RETURN collect([key, CASE WHEN size(indexed) > 0 THEN indexed ELSE found END]) AS rows
