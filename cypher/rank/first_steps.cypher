// The A-B steps: the concepts in A's $articles (keys), as one list of [id, how many of those articles have it].
UNWIND $articles AS key
MATCH (article:Article {key: key})-[:MENTIONS]->(b) USING INDEX SEEK article:Article(key)
WITH b, count(*) AS articles
RETURN collect([b.id, articles]) AS steps
