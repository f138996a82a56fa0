// Add or replace articles. $rows: their properties.
UNWIND $rows AS row
CALL (row) { MATCH (notice:DeletedArticle {id: row.id}) USING INDEX SEEK notice:DeletedArticle(id) DELETE notice }
MERGE (article:Article {id: row.id})
SET article += row
