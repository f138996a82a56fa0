// Set citation counts. $rows: [[pmid, count]]
UNWIND $rows AS row
MATCH (article:Article {pmid: row[0]}) USING INDEX SEEK article:Article(pmid)
SET article.citations = row[1]
