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
CALL () { MATCH ()-[:PREDICATION]->() RETURN count(*) AS predications }
CALL () { MATCH (:KgRun) RETURN count(*) AS runs }
CALL () { MATCH (graph:KgGraph), (run:KgRun) WHERE run.revision <> graph.revision RETURN count(*) AS stale_runs }
CALL () { MATCH ()-[:HYPOTHESIS]->() RETURN count(*) AS hypotheses }
RETURN articles, dated, first_year, last_year, retracted, concepts, genes, mentions, links, predications, runs,
       stale_runs, hypotheses
