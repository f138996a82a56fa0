// Every PubMed article's year, and whether it was retracted or deleted.
MATCH (article:Article) WHERE article.pmid IS NOT NULL
RETURN article.pmid AS pmid, article.year AS year, article.retracted AS withdrawn
UNION ALL
MATCH (notice:DeletedArticle)
RETURN toInteger(substring(notice.id, 5)) AS pmid, null AS year, true AS withdrawn
