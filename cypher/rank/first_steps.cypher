// The A-B steps: the concepts in A's $articles (keys) that can link, with how many of those articles have each.
UNWIND $articles AS key
MATCH (article:Article {key: key})-[:MENTIONS]->(b:Concept) USING INDEX SEEK article:Article(key)
WITH b, count(*) AS articles
WHERE b.kind <> 'Other' AND b.gene IS NULL AND b.generic IS NULL
RETURN b.id AS id, articles
ORDER BY id
