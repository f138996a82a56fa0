// What the graph has under these article $ids, deletions included.
UNWIND $ids AS id
CALL (id) {
  MATCH (stored:Article {id: id}) RETURN stored
  UNION ALL
  MATCH (stored:DeletedArticle {id: id}) RETURN stored
}
RETURN properties(stored) AS stored
