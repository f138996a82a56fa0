// The keys of the visible articles that are indexed with each of these concept $ids. $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id})<-[:MENTIONS {indexed: true}]-(article:Article) USING INDEX SEEK c:Concept(id)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
RETURN id, collect(article.key) AS articles
