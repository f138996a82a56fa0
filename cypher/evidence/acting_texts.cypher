// Of the articles with these $keys, those with a chemical and one of these word $stems, with their genes and chemicals.
UNWIND $keys AS key
MATCH (article:Article {key: key}) USING INDEX SEEK article:Article(key)
WITH article, toLower(article.title + ' ' + article.abstract) AS text
WHERE any(stem IN $stems WHERE text CONTAINS stem)
WITH article, [(article)-[mention:MENTIONS]->(c:Chemical) WHERE mention.count > 0 | [c.name, mention.spans]] AS chemicals
WHERE size(chemicals) > 0
RETURN article.key AS key, article.id AS id, article.title AS title, article.abstract AS abstract, chemicals,
       [(article)-[mention:MENTIONS]->(gene:Gene) WHERE mention.count > 0 | [gene.id, mention.spans]] AS genes
