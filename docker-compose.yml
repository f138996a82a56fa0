# Neo4j for kg, if you prefer Docker to the server that kg runs itself. See docs/database.md.
version: "3.8"

services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 or more characters}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_memory_heap_max__size: "${KG_NEO4J_HEAP:-2g}"
      NEO4J_server_memory_pagecache_size: "${KG_NEO4J_PAGECACHE:-2g}"
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_retention__policy: "keep_none"
    volumes:
      - neo4j-data:/data

volumes:
  neo4j-data:
