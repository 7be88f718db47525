// Constraints and indexes. Each is safe to repeat, and all run again on a store whose schema fingerprint differs.

// name: store_product
CREATE CONSTRAINT store_product IF NOT EXISTS FOR (n:Store) REQUIRE n.product IS UNIQUE;

// name: document_id
CREATE CONSTRAINT document_id IF NOT EXISTS FOR (n:Document) REQUIRE n.id IS UNIQUE;

// name: sentence_id
CREATE CONSTRAINT sentence_id IF NOT EXISTS FOR (n:Sentence) REQUIRE n.id IS UNIQUE;

// name: relation_id
CREATE CONSTRAINT relation_id IF NOT EXISTS FOR (n:Relation) REQUIRE n.id IS UNIQUE;

// name: entity_id
CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;

// name: run_id
CREATE CONSTRAINT run_id IF NOT EXISTS FOR (n:Run) REQUIRE n.id IS UNIQUE;

// name: fact_id
CREATE CONSTRAINT fact_id IF NOT EXISTS FOR ()-[e:FACT]-() REQUIRE e.id IS UNIQUE;

// name: concept_text
CREATE CONSTRAINT concept_text IF NOT EXISTS FOR (n:Concept) REQUIRE n.text IS UNIQUE;

// name: sense_id
CREATE CONSTRAINT sense_id IF NOT EXISTS FOR (n:Sense) REQUIRE n.id IS UNIQUE;

// name: one_current_run
CREATE CONSTRAINT one_current_run IF NOT EXISTS FOR (n:Run) REQUIRE (n.kind, n.method, n.current) IS UNIQUE;

// name: mentions_fact
CREATE INDEX mentions_fact IF NOT EXISTS FOR ()-[e:MENTIONS]-() ON (e.fact);

// name: entity_name
CREATE INDEX entity_name IF NOT EXISTS FOR (n:Entity) ON (n.name);

// name: entity_family
CREATE INDEX entity_family IF NOT EXISTS FOR (n:Entity) ON (n.family);

// name: entity_dirty
CREATE INDEX entity_dirty IF NOT EXISTS FOR (n:Entity) ON (n.dirty);

// name: relation_text
CREATE INDEX relation_text IF NOT EXISTS FOR (n:Relation) ON (n.text);

// name: fact_relation
CREATE INDEX fact_relation IF NOT EXISTS FOR ()-[e:FACT]-() ON (e.relation_id);

// name: fact_dirty
CREATE INDEX fact_dirty IF NOT EXISTS FOR ()-[e:FACT]-() ON (e.dirty);

// name: fact_rejected
CREATE INDEX fact_rejected IF NOT EXISTS FOR ()-[e:FACT]-() ON (e.rejected);

// name: entails_run
CREATE INDEX entails_run IF NOT EXISTS FOR ()-[e:ENTAILS]-() ON (e.run);

// name: predicted_run
CREATE INDEX predicted_run IF NOT EXISTS FOR ()-[e:PREDICTED]-() ON (e.run);

// name: predicted_sentence
CREATE INDEX predicted_sentence IF NOT EXISTS FOR ()-[e:PREDICTED]-() ON (e.sentence);

// name: origin_document
CREATE INDEX origin_document IF NOT EXISTS FOR (n:Origin) ON (n.document);

// name: origin_file
CREATE INDEX origin_file IF NOT EXISTS FOR (n:Origin) ON (n.file);

// name: names_short
CREATE INDEX names_short IF NOT EXISTS FOR ()-[e:NAMES]-() ON (e.short);

// name: document_rules
CREATE INDEX document_rules IF NOT EXISTS FOR (n:Document) ON (n.rules);

// name: entity_words
CREATE FULLTEXT INDEX entity_words IF NOT EXISTS FOR (n:Entity) ON EACH [n.name]
OPTIONS {indexConfig: {`fulltext.eventually_consistent`: true}};

// name: sentence_words
CREATE FULLTEXT INDEX sentence_words IF NOT EXISTS FOR (n:Sentence) ON EACH [n.text]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'english', `fulltext.eventually_consistent`: true}};

// name: online
CALL db.awaitIndexes(3600);
