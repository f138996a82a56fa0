// Every concept that an article has, with its names and its article counts by year: what suggestions are made from.
// A term that only the articles define gives no synonyms, as they may come from after a cut year.
MATCH (concept:Concept) WHERE concept.articles > 0
RETURN concept.id AS id, concept.name AS name, concept.kind AS kind, concept.gene AS gene,
       CASE WHEN concept.revised IS NULL THEN [] ELSE coalesce(concept.synonyms, []) END AS synonyms,
       concept.articles AS articles, coalesce(concept.years, []) AS years,
       coalesce(concept.year_counts, []) AS year_counts
