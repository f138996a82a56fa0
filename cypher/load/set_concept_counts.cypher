// Replace the counts of concepts. $rows: [{element, facts}]
UNWIND $rows AS row
MATCH (c) WHERE elementId(c) = row.element
SET c += row.facts
