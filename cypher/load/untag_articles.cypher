// Remove the mentions and definitions of these article $ids, and return what they had added to the counts.
UNWIND $ids AS id
MATCH (article:Article {id: id}) USING INDEX SEEK article:Article(id)
CALL (article) { MATCH (article)-[definition:DEFINES]->() DELETE definition }
MATCH (article)-[mention:MENTIONS]->(concept)
WITH mention, {article: article.key, concept: concept.id, year: article.year, retracted: article.retracted,
               in_title: mention.in_title, linked: mention.linked} AS contribution
DELETE mention
RETURN contribution
