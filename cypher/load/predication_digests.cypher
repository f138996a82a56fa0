// Every predication's subject, and the digest of its ends and properties.
MATCH (subject:Concept)-[predication:PREDICATION]->()
RETURN subject.id AS id, predication.digest AS digest
