// What the $source (indexing, text or predications) puts with any of these concept $ids after the $cut.
UNWIND $ids AS id
MATCH (a:Concept {id: id}) USING INDEX SEEK a:Concept(id)
CALL (a) {
  MATCH (a)<-[:MENTIONS]-(article:Article) WHERE $source <> 'predications' AND article.year > $cut AND NOT article.retracted
  MATCH (article)-[mention:MENTIONS]->(c) WHERE $source = 'text' OR mention.indexed
  RETURN c
  UNION
  MATCH (a)-[claim:PREDICATION]-(c) WHERE $source = 'predications' AND claim.first_year > $cut AND NOT claim.negated
  RETURN c
}
RETURN DISTINCT c.id AS id
