// Delete the run with this $id, and its hypotheses.
MATCH (run:KgRun {id: $id})
CALL () { MATCH ()-[old:HYPOTHESIS {run: $id}]->() USING INDEX SEEK old:HYPOTHESIS(run) DELETE old }
DELETE run
