// The one-word synonyms of MeSH's processes, such as Will for Volition.
MATCH (c:Process) WHERE c.id STARTS WITH 'MESH:D'
RETURN c.id AS id, [name IN coalesce(c.synonyms, []) WHERE NOT name CONTAINS ' '] AS words
