// A run's hypotheses as a table, best first. They are stale if a load has changed the graph since.
// :param {run: 'my-run', top: 30}
MATCH (graph:KgGraph), (run:KgRun {id: $run})
MATCH (a:Concept)-[h:HYPOTHESIS {run: $run}]->(c:Concept)
RETURN h.rank AS rank, a.name AS a_name, c.id AS c, c.name AS c_name, h.status AS status, h.score AS score,
       h.via AS via, run.revision <> graph.revision AS stale
ORDER BY rank
LIMIT toInteger(coalesce($top, 30))
