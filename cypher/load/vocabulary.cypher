// Every concept that a vocabulary gave, as its source put it, with what kg derived for it.
MATCH (c:Concept) WHERE c.revised IS NOT NULL
RETURN [c.id, c.name, c.kind, coalesce(c.synonyms, []), coalesce(c.roles, ''), coalesce(c.tree_numbers, []),
        coalesce(c.mapped_to, []), coalesce(c.xrefs, []), c.revised,
        coalesce(c.cuis, []), coalesce(c.semantic_types, [])] AS record,
       c.gene AS gene,
       CASE WHEN c.tree_numbers IS NULL THEN [] ELSE [(c)-[:BROADER]->(parent) | parent.id] END AS parents
