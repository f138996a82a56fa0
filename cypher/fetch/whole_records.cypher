// Those of these article $ids that the graph has from a PubMed record. A table's row has no revision date.
UNWIND $ids AS id
MATCH (article:Article {id: id}) USING INDEX SEEK article:Article(id)
WHERE article.revised > 0
RETURN article.pmid AS pmid
