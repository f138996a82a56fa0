// Every PubMed article's citation count, or null.
MATCH (article:Article) WHERE article.pmid IS NOT NULL
RETURN article.pmid AS pmid, article.citations AS citations
