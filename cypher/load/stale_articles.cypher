// The next $limit articles after the key $after that were not tagged with the current $tagging.
MATCH (article:Article) USING INDEX SEEK article:Article(key)
WHERE article.key > $after AND article.tagging <> $tagging
RETURN properties(article) AS stored
ORDER BY article.key
LIMIT $limit
