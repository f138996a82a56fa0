// The PMIDs of articles that lack a year or indexing.
MATCH (article:Article)
WHERE article.pmid IS NOT NULL AND (article.year IS NULL OR coalesce(article.headings, []) = [])
RETURN article.pmid AS pmid
ORDER BY pmid
