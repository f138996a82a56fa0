// How many articles are visible, and how many lack the year that $until needs.
MATCH (article:Article) WHERE NOT article.retracted
RETURN count(CASE WHEN $until IS NULL OR article.year <= $until THEN 1 END) AS visible,
       count(*) - count(article.year) AS undated
