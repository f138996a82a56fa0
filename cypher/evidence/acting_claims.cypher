// The chemicals that one of these lower-case $predicates says to act on these gene $ids. $until: a year, or null.
UNWIND $ids AS id
MATCH (gene:Concept {id: id})<-[claim:PREDICATION]-(compound:Chemical) USING INDEX SEEK gene:Concept(id)
WHERE NOT claim.negated AND toLower(claim.predicate) IN $predicates AND ($until IS NULL OR claim.first_year <= $until)
RETURN id, compound.name AS compound, toLower(claim.predicate) AS predicate,
       [i IN range(0, size(claim.pmids) - 1) WHERE $until IS NULL OR 0 < claim.years[i] <= $until | claim.pmids[i]] AS pmids
