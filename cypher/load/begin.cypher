// Mark the graph as kg's, make this load its only writer, and list the files as unfinished.
// $facts: the format and this load's token; $sources: their properties.
// No row means that the graph's revision and loader are no longer those $seen.
MERGE (graph:KgGraph {id: 0})
SET graph.id = 0
WITH graph WHERE [coalesce(graph.revision, ''), coalesce(graph.loader, '')] = $seen
SET graph += $facts
WITH graph
CALL () {
  // A file that changed since its load was interrupted could otherwise never be finished.
  MATCH (old:KgSource {finished: false})
  WHERE old.path IN [row IN $sources | row.path] OR old.content IN [row IN $sources | row.content]
  DELETE old
}
FOREACH (row IN $sources |
  MERGE (source:KgSource {digest: row.digest})
  SET source += row, source.finished = false
)
RETURN true AS held
