// Lock the graph for this transaction and set $facts. No row means that another load has taken over.
MATCH (graph:KgGraph)
SET graph.loader = graph.loader
WITH graph WHERE graph.loader = $loader
SET graph += $facts
RETURN true AS held
