// The graph's own facts, its source files, and whether the database holds anything.
OPTIONAL MATCH (graph:KgGraph)
RETURN properties(graph) AS facts,
       EXISTS { () } AS has_nodes,
       COLLECT { MATCH (source:KgSource) RETURN properties(source) AS facts ORDER BY source.path } AS sources
