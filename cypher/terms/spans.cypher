// The text and match spans of a $sample of the visible articles that mention the concepts with these $ids.
// No more than $limit are looked at. Keys are hashes, so the lowest are a fair sample. $until: a year, or null.
UNWIND $ids AS id
MATCH (concept:Concept {id: id}) USING INDEX SEEK concept:Concept(id)
MATCH (concept)<-[mention:MENTIONS]-(article)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
WITH article, mention LIMIT $limit
WITH article, collect(mention) AS mentions ORDER BY article.key
WITH collect([article, mentions]) AS found
WITH size(found) AS articles, found[..$sample] AS chosen
UNWIND chosen AS each
WITH articles, each[0] AS article, each[1] AS mentions
RETURN articles, article.id AS id, article.pmid AS pmid, article.year AS year, article.title AS title,
       article.abstract AS abstract, [mention IN mentions | coalesce(mention.spans, [])] AS spans
