// The hypotheses of the run with this $id, best first. $top: the last rank wanted, or null.
MATCH (a)-[hypothesis:HYPOTHESIS {run: $id}]->(c) USING INDEX SEEK hypothesis:HYPOTHESIS(run)
WHERE $top IS NULL OR hypothesis.rank <= $top
RETURN hypothesis {.*, a: a.id, a_name: a.name, c: c.id, c_name: c.name} AS row
ORDER BY hypothesis.rank
