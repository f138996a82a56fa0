// For each of these $lists of article keys, the citations of its earliest article. Of several, the most cited.
UNWIND range(0, size($lists) - 1) AS number
RETURN COLLECT {
  UNWIND $lists[number] AS key
  MATCH (article:Article {key: key}) USING INDEX SEEK article:Article(key)
  RETURN coalesce(article.citations, 0) AS citations ORDER BY article.year, citations DESC LIMIT 1
}[0] AS citations
