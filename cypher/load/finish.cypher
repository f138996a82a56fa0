// Mark the files whose digests are in $finished as loaded, and forget those in $replaced.
MATCH (source:KgSource) WHERE source.digest IN $finished + $replaced
SET source.finished = true
WITH source WHERE NOT source.digest IN $finished
DELETE source
