// Keep pieces of the sources' tables. $rows: [{id, source, data}]
UNWIND $rows AS row
CREATE (part:KgPart)
SET part = row
