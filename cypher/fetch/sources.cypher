// The files whose load has begun.
MATCH (source:KgSource)
RETURN source.path AS path, source.kind AS kind, source.finished AS finished
ORDER BY path
