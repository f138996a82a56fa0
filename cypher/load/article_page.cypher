// The next $limit articles after the key $after.
MATCH (article:Article) USING INDEX SEEK article:Article(key)
WHERE article.key > $after
RETURN properties(article) AS stored
ORDER BY article.key
LIMIT $limit
