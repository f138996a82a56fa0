// The keys of the visible articles around each of these concept $ids. A region is drawn from those on a path.
// $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id})<-[:MENTIONS]-(article:Article) USING INDEX SEEK c:Concept(id)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
RETURN id, collect(article.key) AS articles
