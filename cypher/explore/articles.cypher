// How many articles are loaded. Neo4j keeps this count, so it takes no time.
MATCH (:Article)
RETURN count(*) AS articles
