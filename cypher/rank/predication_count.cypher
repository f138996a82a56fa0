// How many predications the graph has.
MATCH ()-[:PREDICATION]->()
RETURN count(*) AS predications
