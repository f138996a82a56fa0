// Name each concept whose id is in $rows and that no vocabulary has after its commonest spelling.
UNWIND $rows AS id
MATCH (c:Concept {id: id}) USING INDEX SEEK c:Concept(id) WHERE c.revised IS NULL
WITH c,
     COLLECT {
       MATCH (c)<-[mention:MENTIONS]-()
       WITH mention.name AS name, count(*) AS articles
       RETURN name ORDER BY articles DESC, name
     } AS names,
     COLLECT { MATCH (c)<-[d:DEFINES]-() RETURN DISTINCT d.abbreviation AS short ORDER BY short } AS short_forms
WHERE size(names) > 0
WITH c, names[0] AS name, short_forms + names[1..] AS synonyms
SET c.name = name, c.lower_name = toLower(name), c.synonyms = CASE WHEN size(synonyms) > 0 THEN synonyms END
