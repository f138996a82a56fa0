// Wait until the indexes are filled.
CALL db.awaitIndexes(86400)
