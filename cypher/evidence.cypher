// The evidence for a link between two terms: predications, then sentences, then looser articles.
// :param {a: 'Fish Oils', b: 'Blood Viscosity', until: null, top: 20}
CALL () {
  MATCH (n:Concept)
  WHERE any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($a))
  WITH n ORDER BY $a IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  MATCH (a:Concept {id: coalesce(n.gene, n.id)})
  RETURN a
}
CALL () {
  MATCH (n:Concept)
  WHERE any(name IN [n.id, n.name] + coalesce(n.synonyms, []) WHERE toLower(name) = toLower($b))
  WITH n ORDER BY $b IN [n.id, n.name] + coalesce(n.synonyms, []) DESC, coalesce(n.articles, 0) DESC, n.id LIMIT 1
  MATCH (b:Concept {id: coalesce(n.gene, n.id)})
  RETURN b
}
CALL (a, b) {
  MATCH (a)-[claim:PREDICATION]-(b)
  UNWIND range(0, size(claim.pmids) - 1) AS i
  WITH claim, claim.pmids[i] AS pmid, nullIf(claim.years[i], 0) AS year
  WHERE $until IS NULL OR year <= $until
  RETURN 0 AS distance, 'PMID:' + pmid AS article, pmid, year,
         startNode(claim).name + CASE WHEN claim.negated THEN ' NOT ' ELSE ' ' END + claim.predicate + ' '
         + endNode(claim).name AS claim,
         head([i IN range(0, size(claim.sentences) - 1) WHERE claim.sentence_pmids[i] = pmid | claim.sentences[i]]) AS text
  UNION ALL
  MATCH (a)<-[first:MENTIONS]-(article)-[second:MENTIONS]->(b)
  WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
  // Each mention's spans give its spellings in this article.
  WITH article, [spans IN [first.spans, second.spans] | [i IN range(0, size(coalesce(spans, [])) - 1, 2) |
                 substring(article.title + ' ' + article.abstract, spans[i], spans[i + 1] - spans[i])]] AS spellings
  WITH article, spellings, head([sentence IN [article.title] + split(article.abstract, '. ')
       WHERE all(some IN spellings WHERE any(spelling IN some WHERE sentence CONTAINS spelling))]) AS sentence
  RETURN CASE WHEN sentence IS NOT NULL THEN 1 WHEN [] IN spellings THEN 3 ELSE 2 END AS distance,
         article.id AS article, article.pmid AS pmid, article.year AS year, null AS claim,
         coalesce(sentence, article.title) AS text
}
RETURN ['predication', 'same sentence', 'same abstract', 'indexing only'][distance] AS closeness, article, year,
       'https://pubmed.ncbi.nlm.nih.gov/' + pmid + '/' AS url, claim, text
ORDER BY distance, coalesce(year, 0) DESC, article
LIMIT toInteger(coalesce($top, 20))
