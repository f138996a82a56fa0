// A term's ancestors in MeSH, nearest first.
// :param {term: 'Raynaud Disease'}
CALL () {
  MATCH (n:Concept)
  WHERE any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($term))
  WITH n ORDER BY $term IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  RETURN n AS term
}
MATCH path = (term)-[:BROADER*1..20]->(ancestor)
// A parent may also stand in a tree that the term is not in.
WHERE term.tree_numbers IS NULL OR all(step IN tail(nodes(path)) WHERE step.tree_numbers IS NULL
  OR any(place IN step.tree_numbers WHERE any(own IN term.tree_numbers WHERE own STARTS WITH place + '.')))
WITH ancestor, path ORDER BY length(path)
WITH ancestor, collect(path)[0] AS path
RETURN length(path) AS steps, ancestor.id AS id, ancestor.name AS name, path
ORDER BY steps, name
