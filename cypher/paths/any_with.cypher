// Whether any concept has a $property, such as semantic_types.
RETURN EXISTS { MATCH (c:Concept) WHERE c[$property] IS NOT NULL } AS found
