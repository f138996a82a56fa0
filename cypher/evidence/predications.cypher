// The predications between the concepts $x and the concepts $y (lists of ids), denials too. $until: a year, or null.
UNWIND $x AS x_id
UNWIND $y AS y_id
MATCH (x:Concept {id: x_id}) USING INDEX SEEK x:Concept(id)
MATCH (y:Concept {id: y_id}) USING INDEX SEEK y:Concept(id)
WITH x, y
MATCH (x)-[claim:PREDICATION]-(y)
WHERE $until IS NULL OR claim.first_year <= $until
WITH x, y, claim, startNode(claim) AS subject, endNode(claim) AS object
RETURN claim {.predicate, .negated, .source, subject: subject.id, subject_name: subject.name,
              object: object.id, object_name: object.name} AS claim,
       [i IN range(0, size(claim.pmids) - 1) WHERE $until IS NULL OR 0 < claim.years[i] <= $until |
        [claim.pmids[i], claim.years[i]]] AS articles,
       coalesce(claim.sentences, []) AS sentences, coalesce(claim.sentence_pmids, []) AS sentence_pmids,
       [x.name] + coalesce(x.synonyms, []) AS x_names, [y.name] + coalesce(y.synonyms, []) AS y_names
