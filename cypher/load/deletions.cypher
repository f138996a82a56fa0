// Delete articles, and remember that, so that an older copy cannot bring one back. $rows: [{id, copies}]
UNWIND $rows AS row
CALL (row) { MATCH (article:Article {id: row.id}) USING INDEX SEEK article:Article(id) DETACH DELETE article }
MERGE (notice:DeletedArticle {id: row.id})
SET notice.copies = row.copies
