// A run's best hypotheses as a graph, each with its linking terms. Without a run's name, the newest.
// :param {run: null, top: 8, terms: 3}
MATCH (run:KgRun) WHERE $run IS NULL OR run.id = $run
WITH run ORDER BY run.created DESC, run.id LIMIT 1
MATCH hypothesis = (a)-[h:HYPOTHESIS {run: run.id}]->(c)
WHERE h.rank <= toInteger(coalesce($top, 8))
WITH a, h, c, hypothesis, h.via[..toInteger(coalesce($terms, 3))] AS via
RETURN h.rank AS rank, h.status AS status, h.score AS score, hypothesis,
       COLLECT {
         MATCH (c)-[:CO_OCCURS]-(b) WHERE b.name IN via
         MATCH path = (a)-[:CO_OCCURS]-(b)-[:CO_OCCURS]-(c)
         RETURN path
       } AS paths
ORDER BY rank
