"""The Neo4j server that kg downloads and runs for a workspace."""
