// The Store node: whose database this is, its format, and whether the corpus has changed.

// name: ping
RETURN 1;

// name: database
CALL db.info() YIELD name RETURN name;

// name: failure
SHOW DATABASE $database YIELD currentStatus, statusMessage WHERE currentStatus = 'offline' RETURN statusMessage;

// name: marker
MATCH (s:Store {product: 'kgplatform'}) RETURN properties(s);

// name: has_nodes
MATCH (n) RETURN true LIMIT 1;

// name: has_content
MATCH (n) WHERE NOT n:Store RETURN true LIMIT 1;

// name: mark
MERGE (s:Store {product: 'kgplatform'})
ON CREATE SET s.format = $format, s.revision = 0, s.settled = true, s.residue = false
SET s.schema = $schema;

// name: lock
// Writers of the corpus take turns here, so what one reads stays true until it commits.
MATCH (s:Store {product: 'kgplatform'}) SET s.lock = true REMOVE s.lock;

// name: changed
MATCH (s:Store {product: 'kgplatform'}) SET s.revision = s.revision + 1, s.settled = false;

// name: settled
MATCH (s:Store {product: 'kgplatform'}) SET s.settled = true;

// name: residue
// Whether the database's files may hold what was deleted. A store of an earlier release does not know.
MATCH (s:Store {product: 'kgplatform'}) SET s.residue = $residue;

// name: pipeline
MATCH (s:Store {product: 'kgplatform'}) SET s.pipeline = $pipeline;

// name: names_in_range_index
SHOW RANGE INDEXES YIELD name WHERE name = 'entity_name' RETURN true;

// name: drop_name_index
DROP INDEX entity_name;

// name: index_names_as_text
// Under the same name, so that the schema's `IF NOT EXISTS` leaves it be.
CREATE TEXT INDEX entity_name FOR (n:Entity) ON (n.name);

// name: loading
MATCH (s:Store {product: 'kgplatform'})
SET s.loading = [name IN coalesce(s.loading, []) WHERE NOT name IN $names] + $names;

// name: loaded
MATCH (s:Store {product: 'kgplatform'}) WHERE s.loading IS NOT NULL
WITH s, [name IN s.loading WHERE NOT name IN $names] AS others
SET s.loading = CASE WHEN others <> [] THEN others END;

// name: unfinished
MATCH (s:Store {product: 'kgplatform'})
RETURN coalesce(s.loading, []) AS loading, s.settled AS settled,
       COLLECT { MATCH (d:Document {complete: false}) RETURN d.id } AS documents,
       COLLECT { MATCH (r:Run {current: true, amending: true}) RETURN r.kind } AS amending;

// name: writers
// A writer keeps one such transaction open. It ends with the writer's connection, however that ends.
SHOW TRANSACTIONS YIELD database, metaData
WHERE database = $database AND metaData.kgplatform = 'writer'
RETURN count(*);

// name: counts
CYPHER replan=skip
RETURN COUNT { (:Document) } AS documents, COUNT { (:Sentence) } AS sentences,
       COUNT { ()-[:MENTIONS]->() } AS mentions, COUNT { (:Entity) } AS entities,
       COUNT { (:Relation) } AS relations, COUNT { ()-[:FACT]->() } AS facts,
       COUNT { (:Concept) } AS concepts, COUNT { ()-[:RELATED]->() } AS related;
