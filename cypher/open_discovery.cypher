// Open discovery: the terms C that share no article with A, each with its best path. A kind may be 'Chemical'.
// :param {a: 'Migraine Disorders', kind: null, until: null, top: 15}
CALL () {
  MATCH (n:Concept)
  WHERE n.articles > 0 AND any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($a))
  WITH n ORDER BY $a IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  MATCH (a:Concept {id: coalesce(n.gene, n.id)})
  RETURN a
}
// Every term in A's articles is known. The 100 most typical of them are followed.
MATCH (a)<-[:MENTIONS]-(article)-[:MENTIONS]->(b)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
WITH a, b, count(*) AS ab_articles
WITH a, b, ab_articles,
     CASE WHEN $until IS NULL THEN b.articles
     ELSE reduce(n = 0, i IN [i IN range(0, size(b.years) - 1) WHERE b.years[i] <= $until] | n + b.year_counts[i]) END AS b_articles
ORDER BY ab_articles ^ 2 / b_articles DESC, b.id
WITH a, collect(b) AS known, collect(CASE WHEN b.kind <> 'Other' AND b.gene IS NULL AND b.generic IS NULL
  AND none(place IN coalesce(b.tree_numbers, [])
           WHERE place =~ '...|B01.050|(A11.251|A12.207.152|B01.050.150|F01.829|G01.910|N05).*')
  THEN {b: b, weight: ab_articles ^ 2 / (ab_articles + 1) / b_articles} END)[..100] AS steps
CALL (steps) {
  UNWIND steps AS step
  WITH step.b AS b, step.weight AS weight
  MATCH (b)-[link:CO_OCCURS]-(c)
  WHERE $until IS NULL OR link.first_year <= $until
  WITH b, c, weight,
     CASE WHEN $until IS NULL THEN link.articles
     ELSE reduce(n = 0, i IN [i IN range(0, size(link.years) - 1) WHERE link.years[i] <= $until] | n + link.year_counts[i]) END AS both
  WITH b, c, weight * both ^ 2 / (both + 1) AS weight ORDER BY weight DESC, b.id
  RETURN c, sum(weight) AS total, collect(b) AS via
}
WITH a, c, total, via
WHERE c <> a AND ($kind IS NULL OR toLower(c.kind) = toLower($kind)) AND NOT c IN known
  AND c.kind <> 'Other' AND c.gene IS NULL AND c.generic IS NULL
  AND none(place IN coalesce(c.tree_numbers, [])
           WHERE place =~ '...|B01.050|(A11.251|A12.207.152|B01.050.150|F01.829|G01.910|N05).*')
  AND NOT EXISTS { (a)-[claim:PREDICATION {negated: false}]-(c) WHERE $until IS NULL OR claim.first_year <= $until }
WITH a, c, total, via,
     CASE WHEN $until IS NULL THEN c.articles
     ELSE reduce(n = 0, i IN [i IN range(0, size(c.years) - 1) WHERE c.years[i] <= $until] | n + c.year_counts[i]) END AS c_articles
WITH a, c, via, via[0] AS b, total * sqrt(c_articles) / (c_articles + 5) AS weight
ORDER BY weight DESC, c.id
LIMIT toInteger(coalesce($top, 15))
OPTIONAL MATCH path = (a)-[:CO_OCCURS]-(b)-[:CO_OCCURS]-(c)
RETURN c.id AS c, c.name AS c_name, size(via) AS paths, weight, path
ORDER BY weight DESC, c
