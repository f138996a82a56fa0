// How often each of these concept $ids is an end of a predication that is no denial. $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id})-[claim:PREDICATION]-() USING INDEX SEEK c:Concept(id)
WHERE NOT claim.negated
RETURN id, sum(CASE WHEN $until IS NULL THEN claim.articles
               ELSE size([year IN claim.years WHERE 0 < year <= $until]) END) AS claims
