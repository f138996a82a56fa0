// The concepts whose id, name or a synonym has a text, the exact ones and the best known first.
// :param {text: 'raynaud', top: 20}
WITH toLower($text) AS text
MATCH (concept:Concept)
WITH text, concept,
     [name IN [concept.name] + coalesce(concept.synonyms, []) + concept.id WHERE toLower(name) CONTAINS text] AS names
WHERE size(names) > 0
WITH concept, names, [name IN names WHERE toLower(name) = text] AS exact
RETURN concept.id AS id, concept.name AS name, concept.kind AS kind, coalesce(concept.articles, 0) AS articles,
       (exact + names)[0] AS match
ORDER BY size(exact) > 0 DESC, articles DESC, id
LIMIT toInteger(coalesce($top, 20))
