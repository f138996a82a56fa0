// The facts of the run with this $id, and whether a load has changed the graph since.
MATCH (graph:KgGraph), (run:KgRun {id: $id})
RETURN run {.*, stale: run.revision <> graph.revision} AS facts
