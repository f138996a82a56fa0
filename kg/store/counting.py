"""Counting articles for each concept and each link. Both writers use this SQL, so they agree."""

CONCEPT_COUNTS = ("articles", "years", "year_counts")
LINK_COUNTS = ("articles", "titles", "first_year", "years", "year_counts", "year_titles")


def contributions(mentions: str) -> str:
    """What articles add to the counts, by year. A row whose source is its target counts one concept.

    `mentions` selects article, node, year, retracted, in_title, linked and sign, which is -1 for a mention
    that is being taken away.
    """
    return f"""
        WITH counted AS (FROM ({mentions}) WHERE NOT retracted)
        SELECT node AS source, node AS target, year, sign AS articles, 0 AS titles FROM counted
        UNION ALL
        SELECT x.node, y.node, x.year, x.sign, x.sign * (x.in_title AND y.in_title)::INT
        FROM (FROM counted WHERE linked) x JOIN (FROM counted WHERE linked) y
          ON x.article = y.article AND x.sign = y.sign AND x.node < y.node
    """


def totals(contributions: str) -> str:
    """One row a source and target, with the stored counts. An empty list is null, as in Neo4j."""
    return f"""
        WITH by_year AS (
            SELECT source, target, year, sum(articles)::BIGINT AS articles, sum(titles)::BIGINT AS titles
            FROM ({contributions}) GROUP BY ALL
        ), summed AS (
            SELECT source, target, sum(articles)::BIGINT AS articles, sum(titles)::BIGINT AS titles,
                   list_sort(list([year, articles, titles]) FILTER (year IS NOT NULL AND articles > 0)) AS dated
            FROM by_year GROUP BY ALL
        )
        SELECT source, target, xor(source, target) AS pair, articles, titles, dated[1][1] AS first_year,
               [entry[1] FOR entry IN dated] AS years,
               [entry[2] FOR entry IN dated] AS year_counts,
               CASE WHEN titles > 0 THEN [entry[3] FOR entry IN dated] END AS year_titles
        FROM summed
    """
