// The region of a pair: A, C, their strongest linking terms, and the newest articles on each step.
// :param {a: 'Fish Oils', c: 'Raynaud Disease', until: null, terms: 5, articles: 4}
CALL () {
  MATCH (n:Concept)
  WHERE n.articles > 0 AND any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($a))
  WITH n ORDER BY $a IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  MATCH (a:Concept {id: coalesce(n.gene, n.id)})
  RETURN a
}
CALL () {
  MATCH (n:Concept)
  WHERE n.articles > 0 AND any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($c))
  WITH n ORDER BY $c IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  MATCH (c:Concept {id: coalesce(n.gene, n.id)})
  RETURN c
}
// Count the articles that each term shares with A, and with C.
UNWIND [a, c] AS end
MATCH (end)<-[:MENTIONS]-(article)-[:MENTIONS]->(b)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
WITH a, c, b, count(CASE WHEN end = a THEN 1 END) AS ab_articles, count(CASE WHEN end = c THEN 1 END) AS bc_articles
// Leave out the heads of MeSH's trees, and what only says how a study was made: species, samples, time, methods.
WHERE ab_articles > 0 AND bc_articles > 0 AND NOT b IN [a, c]
  AND b.kind <> 'Other' AND b.gene IS NULL AND b.generic IS NULL
  AND none(place IN coalesce(b.tree_numbers, [])
           WHERE place =~ '...|B01.050|(A11.251|A12.207.152|B01.050.150|F01.829|G01.910|N05).*')
WITH a, b, c, ab_articles, bc_articles,
     CASE WHEN $until IS NULL THEN b.articles
     ELSE reduce(n = 0, i IN [i IN range(0, size(b.years) - 1) WHERE b.years[i] <= $until] | n + b.year_counts[i]) END AS b_articles
WITH a, b, c, ab_articles, bc_articles,
     ab_articles ^ 2 / (ab_articles + 1) * bc_articles ^ 2 / (bc_articles + 1) / b_articles
     * CASE WHEN b.kind IN ['Anatomy', 'Organism'] THEN 0.5 ELSE 1 END AS weight
ORDER BY weight DESC, b.id
LIMIT toInteger(coalesce($terms, 5))
UNWIND [a, c] AS end
CALL (end, b) {
  MATCH path = (end)<-[:MENTIONS]-(article)-[:MENTIONS]->(b)
  WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
  RETURN article, path ORDER BY coalesce(article.year, 0) DESC, article.id LIMIT toInteger(coalesce($articles, 4))
}
RETURN b.name AS b_name, end.name AS shared_with, article.id AS article, article.year AS year, article.title AS title,
       path
