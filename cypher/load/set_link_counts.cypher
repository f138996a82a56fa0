// Replace the counts of links, and delete those that no article supports. $rows: [{element, facts}]
UNWIND $rows AS row
MATCH ()-[link]->() WHERE elementId(link) = row.element
SET link += row.facts
WITH link WHERE link.articles = 0
DELETE link
