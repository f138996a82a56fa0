// Mark the graph as kg's, make this load its only writer, and list the files as unfinished.
// $format, $loader: this load's token; $sources: [{digest, path, kind}]
MERGE (graph:KgGraph)
SET graph.format = $format, graph.loader = $loader
WITH graph
CALL () {
  // A file that changed since its load was interrupted could otherwise never be finished.
  MATCH (old:KgSource {finished: false}) WHERE old.path IN [row IN $sources | row.path]
  DELETE old
}
FOREACH (row IN $sources |
  MERGE (source:KgSource {digest: row.digest})
  SET source += row, source.finished = false
)
