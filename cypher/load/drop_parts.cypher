// Delete a few of the pieces whose source is gone or, if $of_pending, unfinished.
WITH COLLECT { MATCH (source:KgSource) WHERE source.finished OR NOT $of_pending RETURN source.digest } AS used
MATCH (part:KgPart) WHERE NOT part.source IN used
WITH part LIMIT 8
DELETE part
RETURN count(*) AS dropped
