"""The connection to the graph, and the two ways of writing to it."""
