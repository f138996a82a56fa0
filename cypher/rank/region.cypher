// The keys of the visible articles around each of these concept $ids. A region is drawn from those on a path.
// $until: a year, or null.
UNWIND $ids AS id
MATCH (:Concept {id: id})<-[:MENTIONS]-(article:Article)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
RETURN id, collect(article.key) AS articles
