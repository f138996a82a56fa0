"""Literature-based discovery on Neo4j."""
