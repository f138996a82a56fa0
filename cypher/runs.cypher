// The saved rankings, newest first. A stale one was made before the last load.
MATCH (graph:KgGraph), (run:KgRun)
RETURN run.id AS run, run.a_name AS a_name, run.by AS by, run.until AS until, run.new AS new,
       run.hypotheses AS hypotheses, run.created AS created, run.revision <> graph.revision AS stale
ORDER BY created DESC, run
