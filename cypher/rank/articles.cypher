// The text and mentions of the articles with these $keys.
UNWIND $keys AS key
MATCH (article:Article {key: key}) USING INDEX SEEK article:Article(key)
RETURN key, article.title AS title, article.abstract AS abstract,
       [(article)-[mention:MENTIONS]->(concept) | [concept.id, mention.indexed, mention.spans]] AS mentions
