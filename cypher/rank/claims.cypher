// For each of these $pairs of ids, how many articles give a predication that joins the two. A denial joins none.
// $until: a year, or null.
UNWIND $pairs AS pair
MATCH (a:Concept {id: pair[0]}) USING INDEX SEEK a:Concept(id)
MATCH (c:Concept {id: pair[1]}) USING INDEX SEEK c:Concept(id)
WITH a, c
MATCH (a)-[claim:PREDICATION]-(c) WHERE NOT claim.negated
UNWIND [i IN range(0, size(claim.pmids) - 1) WHERE $until IS NULL OR 0 < claim.years[i] <= $until | claim.pmids[i]] AS pmid
RETURN a.id AS a, c.id AS c, count(DISTINCT pmid) AS articles
