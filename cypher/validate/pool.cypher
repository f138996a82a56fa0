// The concepts that can be an end of a pair: those that the $source (indexing, text or predications) has by the $cut.
MATCH (c:Concept) WHERE c.years[0] <= $cut AND c.gene IS NULL AND c.generic IS NULL AND NOT c.id STARTS WITH 'TERM:'
WITH c WHERE CASE $source
  WHEN 'indexing' THEN (c.kind = 'Gene' OR any(number IN c.tree_numbers WHERE left(number, 1) IN ['A', 'C', 'D', 'F', 'G']))
    AND EXISTS { (c)<-[:MENTIONS {indexed: true}]-(article) WHERE article.year <= $cut AND NOT article.retracted }
  WHEN 'predications' THEN c.kind <> 'Other'
    AND EXISTS { (c)-[claim:PREDICATION]-() WHERE claim.first_year <= $cut AND NOT claim.negated }
  ELSE c.kind <> 'Other' END
RETURN c.id AS id
ORDER BY id
