// The concepts in these $articles (keys), each with the number that have it and the first $sample of those.
// $titles: whether only a mention in the title counts.
UNWIND $articles AS key
MATCH (article:Article {key: key})-[mention:MENTIONS]->(concept) USING INDEX SEEK article:Article(key)
WHERE NOT $titles OR mention.in_title
WITH concept, collect(key) AS keys
RETURN collect([concept.id, size(keys), keys[..$sample]]) AS rows
