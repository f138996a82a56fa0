// Record a $run (its properties), and delete the hypotheses of its last making. No row: a load changed the graph.
MATCH (graph:KgGraph)
SET graph.format = graph.format
WITH graph
WHERE graph.revision = $run.revision AND graph.loader IS NULL AND NOT EXISTS { (:KgSource {finished: false}) }
MERGE (run:KgRun {id: $run.id})
SET run = $run
WITH run
CALL (run) { MATCH ()-[old:HYPOTHESIS {run: run.id}]->() USING INDEX SEEK old:HYPOTHESIS(run) DELETE old }
RETURN run.id AS run
