// The stored counts of links. $rows: [[pair, source id]]. Two pairs can share a hash, but not also a source.
UNWIND range(0, size($rows) - 1) AS position
WITH position, $rows[position] AS row
MATCH ()-[link:CO_OCCURS {pair: row[0]}]->() USING INDEX SEEK link:CO_OCCURS(pair)
WHERE startNode(link).id = row[1]
RETURN collect([position, link.articles, link.titles, link.years, link.year_counts, link.year_titles]) AS stored
