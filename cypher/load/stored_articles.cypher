// What the graph has under these article $ids, deletions included.
UNWIND $ids AS id
CALL (id) {
  MATCH (stored:Article {id: id}) USING INDEX SEEK stored:Article(id) RETURN stored
  UNION ALL
  MATCH (stored:DeletedArticle {id: id}) USING INDEX SEEK stored:DeletedArticle(id) RETURN stored
}
RETURN properties(stored) AS stored
