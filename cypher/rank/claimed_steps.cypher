// For each of these concept $ids, the concepts that can link and that a predication joins it to. A denial joins none.
// $among: a map whose keys are the only ids wanted, or null; $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id})-[claim:PREDICATION]-(b:Concept) USING INDEX SEEK c:Concept(id)
WHERE ($among IS NULL OR $among[b.id] IS NOT NULL) AND NOT claim.negated
  AND ($until IS NULL OR claim.first_year <= $until) AND b.kind <> 'Other' AND b.gene IS NULL AND b.articles > 0
WITH DISTINCT id, b.id AS term ORDER BY term
RETURN id, collect(term) AS terms
