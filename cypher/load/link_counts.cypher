// The stored counts of links. $rows: [[pair, source element]]
UNWIND range(0, size($rows) - 1) AS position
WITH position, $rows[position] AS row
MATCH ()-[link:CO_OCCURS {pair: row[0]}]->()
USING INDEX link:CO_OCCURS(pair)
WHERE elementId(startNode(link)) = row[1]
RETURN collect([position, elementId(link), link.articles, link.titles, link.years, link.year_counts,
                link.year_titles]) AS stored
