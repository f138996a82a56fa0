"""Loading: from source files to tagged articles in the graph."""
