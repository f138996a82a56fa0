// What filters and scores need to know of these concept $ids. $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
RETURN id, c.name AS name, c.kind AS kind,
       CASE WHEN $until IS NULL THEN coalesce(c.articles, 0)
       ELSE reduce(n = 0, i IN range(0, size(coalesce(c.years, [])) - 1) |
                   n + CASE WHEN c.years[i] <= $until THEN c.year_counts[i] ELSE 0 END)
       END AS articles,
       c.gene AS gene, c.generic IS NOT NULL AS generic, coalesce(c.semantic_types, []) AS types,
       coalesce(c.actions, []) AS actions
