// What filters and scores need to know of these concept $ids. $until: a year, or null.
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
WITH c, CASE WHEN $until IS NULL THEN coalesce(c.articles, 0)
        ELSE reduce(n = 0, i IN range(0, size(coalesce(c.years, [])) - 1) |
                    n + CASE WHEN c.years[i] <= $until THEN c.year_counts[i] ELSE 0 END)
        END AS articles
RETURN collect([c.id, c.name, c.kind, articles, c.gene, c.generic IS NOT NULL,
                coalesce(c.semantic_types, []), coalesce(c.actions, [])]) AS rows
