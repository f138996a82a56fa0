// Replace the counts of links, and delete those that no article supports. $rows: [{source: id, facts}]
UNWIND $rows AS row
MATCH ()-[link:CO_OCCURS {pair: row.facts.pair}]->() USING INDEX SEEK link:CO_OCCURS(pair)
WHERE startNode(link).id = row.source
SET link += row.facts
WITH link WHERE link.articles = 0
DELETE link
