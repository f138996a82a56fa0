// The visible articles of each year, and how many of them are indexed. $until: a year, or null.
MATCH (article:Article)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
RETURN article.year AS year, count(*) AS articles, count(CASE WHEN size(article.headings) > 0 THEN 1 END) AS indexed
ORDER BY year
