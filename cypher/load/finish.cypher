// Mark the files with these $digests as loaded.
MATCH (source:KgSource) WHERE source.digest IN $digests
SET source.finished = true
