// The ends of the first $limit predications, in hash order, that begin after the $cut.
// $cited: only those with a loaded first article that has more citations, or null.
MATCH (a:Concept)-[claim:PREDICATION]->(c:Concept)
WHERE claim.first_year > $cut AND NOT claim.negated AND a.years[0] <= $cut AND c.years[0] <= $cut
  AND ($cited IS NULL OR EXISTS { (first:Article {pmid: claim.pmids[0]}) WHERE first.citations > $cited })
RETURN [a.id, c.id] AS concepts
ORDER BY claim.digest
LIMIT $limit
