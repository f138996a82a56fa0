// The keys of the visible articles that have each of these concept $ids in their title. $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id})<-[mention:MENTIONS]-(article) USING INDEX SEEK c:Concept(id)
WHERE mention.in_title AND NOT article.retracted AND ($until IS NULL OR article.year <= $until)
RETURN id, collect(article.key) AS articles
