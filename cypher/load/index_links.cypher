// The index that finds one link between two hubs. Only loads over Bolt need it.
CREATE INDEX kg_link_pair IF NOT EXISTS FOR ()-[r:CO_OCCURS]-() ON (r.pair)
