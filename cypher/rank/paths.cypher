// The A-B-C paths to each of the $targets (ids), as [number of B, articles with B and C].
// $first_steps: {id of B: its number}, for each B next to A; $until: a year, or null.
UNWIND $targets AS id
MATCH (c:Concept {id: id})-[link:CO_OCCURS]-(b:Concept) USING INDEX SEEK c:Concept(id)
WITH id, link, $first_steps[b.id] AS step
WHERE step IS NOT NULL AND ($until IS NULL OR link.first_year <= $until)
RETURN id, collect([step, CASE WHEN $until IS NULL THEN link.articles
                          ELSE reduce(n = 0, i IN range(0, size(link.years) - 1) |
                                      n + CASE WHEN link.years[i] <= $until THEN link.year_counts[i] ELSE 0 END)
                          END]) AS paths
