// Mark the graph as kg's, make this load its only writer, and list the files as unfinished.
// $format, $loader: this load's token; $sources: [{digest, path, kind}]
MERGE (graph:KgGraph)
SET graph.format = $format, graph.loader = $loader
FOREACH (row IN $sources |
  MERGE (source:KgSource {digest: row.digest})
  SET source += row, source.finished = false
)
