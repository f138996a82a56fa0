// Take from the concepts whose ids are in $rows all that a vocabulary gave them, but their names and kinds.
UNWIND $rows AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id)
SET c = c {.id, .name, .kind, .articles, .years, .year_counts}
WITH c
MATCH (c)-[old:BROADER]->()
DELETE old
