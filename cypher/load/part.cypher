// One piece of a source's table, by $id.
MATCH (part:KgPart {id: $id}) USING INDEX SEEK part:KgPart(id)
RETURN part.data AS data
