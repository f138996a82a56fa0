// How many articles with one of these concept $ids have no year.
UNWIND $ids AS id
MATCH (c:Concept {id: id})<-[:MENTIONS]-(article) USING INDEX SEEK c:Concept(id)
WHERE article.year IS NULL AND NOT article.retracted
RETURN count(DISTINCT article) AS undated
