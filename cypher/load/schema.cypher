// The constraints and indexes, one statement a line.
CREATE CONSTRAINT kg_graph_id IF NOT EXISTS FOR (n:KgGraph) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kg_part_id IF NOT EXISTS FOR (n:KgPart) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kg_article_id IF NOT EXISTS FOR (n:Article) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kg_article_key IF NOT EXISTS FOR (n:Article) REQUIRE n.key IS UNIQUE;
CREATE CONSTRAINT kg_deleted_article_id IF NOT EXISTS FOR (n:DeletedArticle) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kg_concept_id IF NOT EXISTS FOR (n:Concept) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT kg_run_id IF NOT EXISTS FOR (n:KgRun) REQUIRE n.id IS UNIQUE;
CREATE INDEX kg_article_pmid IF NOT EXISTS FOR (n:Article) ON (n.pmid);
CREATE INDEX kg_concept_lower_name IF NOT EXISTS FOR (n:Concept) ON (n.lower_name);
CREATE INDEX kg_defines_lower IF NOT EXISTS FOR ()-[r:DEFINES]-() ON (r.lower);
CREATE INDEX kg_hypothesis_run IF NOT EXISTS FOR ()-[r:HYPOTHESIS]-() ON (r.run);
