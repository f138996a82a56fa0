// How much the graph holds.
CALL () {
  MATCH (article:Article)
  RETURN count(*) AS articles,
         count(article.year) AS dated,
         min(article.year) AS first_year,
         max(article.year) AS last_year,
         sum(toInteger(article.retracted)) AS retracted
}
CALL () { MATCH (:Concept) RETURN count(*) AS concepts }
CALL () { MATCH (:Gene) RETURN count(*) AS genes }
CALL () { MATCH ()-[:MENTIONS]->() RETURN count(*) AS mentions }
CALL () { MATCH ()-[:CO_OCCURS]->() RETURN count(*) AS links }
CALL () { MATCH (:KgRun) RETURN count(*) AS runs }
CALL () { MATCH ()-[:HYPOTHESIS]->() RETURN count(*) AS hypotheses }
RETURN articles, dated, first_year, last_year, retracted, concepts, genes, mentions, links, runs, hypotheses
