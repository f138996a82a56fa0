// Give the run with this $id, and its hypotheses, another $name.
MATCH (run:KgRun {id: $id})
CALL () { MATCH ()-[old:HYPOTHESIS {run: $id}]->() USING INDEX SEEK old:HYPOTHESIS(run) SET old.run = $name }
SET run.id = $name
