// The stored counts of the concepts with these $ids.
UNWIND $ids AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
RETURN id, c.articles AS articles, c.years AS years, c.year_counts AS year_counts
