// Visible articles whose text has all the lower-case word stems of one of the $phrases. $until: a year, or null.
MATCH (article:Article)
WHERE NOT article.retracted AND ($until IS NULL OR article.year <= $until)
WITH article, toLower(article.title + ' ' + article.abstract) AS text
WITH article, [n IN range(0, size($phrases) - 1) WHERE all(stem IN $phrases[n] WHERE text CONTAINS stem)] AS found
WHERE size(found) > 0
RETURN article.key AS key, article.title AS title, article.abstract AS abstract, found
