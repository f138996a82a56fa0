// The concepts that a bulk import left for load/name_terms to name.
MATCH (c:Concept) WHERE c.name IS NULL
RETURN c.id AS id
