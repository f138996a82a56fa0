// How many articles are stored.
MATCH (:Article)
RETURN count(*) AS articles
