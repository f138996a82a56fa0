// Chains of two predications from A, to C if it is given. No denial is followed. Needs SemMedDB or PubTator.
// :param {a: 'Fish Oils', c: null, until: null, top: 20}
CALL () {
  MATCH (n:Concept)
  WHERE any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($a))
  WITH n ORDER BY $a IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  MATCH (a:Concept {id: coalesce(n.gene, n.id)})
  RETURN a
}
MATCH path = (a)-[first:PREDICATION {negated: false}]->(b)-[second:PREDICATION {negated: false}]->(c)
WHERE c <> a AND b.gene IS NULL AND c.gene IS NULL
  AND ($c IS NULL OR any(name IN [c.id, c.name] + coalesce(c.synonyms, []) WHERE toLower(name) = toLower($c)))
WITH first, b, second, c, path,
     [claim IN [first, second] | size([year IN claim.years WHERE $until IS NULL OR 0 < year <= $until])] AS articles
WHERE NOT 0 IN articles
RETURN first.predicate AS ab_predicate, b.name AS b_name, second.predicate AS bc_predicate, c.name AS c_name,
       articles[0] AS ab_articles, articles[1] AS bc_articles, path
ORDER BY ab_articles * bc_articles DESC, b_name, c_name, ab_predicate, bc_predicate
LIMIT toInteger(coalesce($top, 20))
