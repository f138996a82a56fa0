// For each of these $groups (lists of ids), the concepts that a predication joins it to, and in how many articles.
// A denial joins none. $until: a year, or null.
UNWIND range(0, size($groups) - 1) AS position
UNWIND $groups[position] AS id
MATCH (c:Concept {id: id})-[claim:PREDICATION]-(other) USING INDEX SEEK c:Concept(id)
WHERE NOT claim.negated AND ($until IS NULL OR claim.first_year <= $until)
UNWIND [i IN range(0, size(claim.pmids) - 1) WHERE $until IS NULL OR 0 < claim.years[i] <= $until | claim.pmids[i]] AS pmid
RETURN position, other.id AS id, count(DISTINCT pmid) AS articles
