// The concepts under these $ids that visible articles or predications name. $until: a year, or null.
// Between MeSH descriptors the tree numbers decide, since a chain of parents can stray into another tree.
UNWIND $ids AS id
MATCH (top:Concept {id: id}) USING INDEX SEEK top:Concept(id)
MATCH (top)<-[:BROADER*1..20]-(under)
WITH DISTINCT top, under
WHERE (top.tree_numbers IS NULL OR under.tree_numbers IS NULL
       OR any(place IN top.tree_numbers WHERE any(own IN under.tree_numbers WHERE own STARTS WITH place + '.')))
  AND (under.articles > 0 AND ($until IS NULL OR under.years[0] <= $until)
       OR EXISTS { (under)-[claim:PREDICATION]-() WHERE $until IS NULL OR claim.first_year <= $until })
RETURN DISTINCT under.id AS id, under.name AS name
ORDER BY id
