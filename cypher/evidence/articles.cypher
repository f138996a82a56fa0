// The articles with these $keys, and where their text has the concepts $x and the concepts $y (lists of ids).
UNWIND $keys AS key
MATCH (article:Article {key: key}) USING INDEX SEEK article:Article(key)
RETURN article.id AS id, article.pmid AS pmid, article.year AS year, article.title AS title,
       article.abstract AS abstract,
       [(article)-[mention:MENTIONS]->(concept) WHERE concept.id IN $x + $y |
        [concept.id, coalesce(mention.spans, [])]] AS spans
