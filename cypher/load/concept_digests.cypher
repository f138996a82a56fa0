// Every concept that a vocabulary gave, with the digest of its properties and parents.
MATCH (c:Concept) WHERE c.revised IS NOT NULL
RETURN c.id AS id, c.digest AS digest
