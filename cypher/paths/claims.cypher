// For each of these $pairs of id lists, how many articles give a predication that joins the two. A denial joins none.
// $until: a year, or null.
UNWIND range(0, size($pairs) - 1) AS position
UNWIND $pairs[position][0] AS a_id
UNWIND $pairs[position][1] AS c_id
MATCH (a:Concept {id: a_id}) USING INDEX SEEK a:Concept(id)
MATCH (c:Concept {id: c_id}) USING INDEX SEEK c:Concept(id)
WITH position, a, c
MATCH (a)-[claim:PREDICATION]-(c) WHERE NOT claim.negated
UNWIND [i IN range(0, size(claim.pmids) - 1) WHERE $until IS NULL OR 0 < claim.years[i] <= $until | claim.pmids[i]] AS pmid
RETURN position, count(DISTINCT pmid) AS articles
