// The concepts that these linking terms ($ids) lead to, each with its [position in $ids, linked articles] pairs.
// $without: a map whose keys are not wanted; $titles: whether only titles count; $until: a year, or null.
UNWIND range(0, size($ids) - 1) AS position
MATCH (b:Concept {id: $ids[position]})-[link:CO_OCCURS]-(c) USING INDEX SEEK b:Concept(id)
WITH c.id AS id, position, link
WHERE $without[id] IS NULL AND ($until IS NULL OR link.first_year <= $until)
WITH id, position,
     CASE WHEN $until IS NULL THEN CASE WHEN $titles THEN link.titles ELSE link.articles END
     ELSE reduce(n = 0, i IN range(0, size(link.years) - 1) |
                 n + CASE WHEN link.years[i] > $until THEN 0
                          WHEN $titles THEN coalesce(link.year_titles[i], 0) ELSE link.year_counts[i] END)
     END AS articles
WHERE articles > 0
WITH id, collect([position, articles]) AS steps
RETURN collect([id, steps]) AS rows
