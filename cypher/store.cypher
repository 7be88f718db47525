// The Store node: whose database this is, its format, and whether the corpus has changed.

// name: ping
RETURN 1;

// name: marker
MATCH (s:Store {product: 'kgplatform'}) RETURN properties(s);

// name: has_nodes
MATCH (n) RETURN true LIMIT 1;

// name: mark
MERGE (s:Store {product: 'kgplatform'})
ON CREATE SET s.format = $format, s.revision = 0, s.settled = true
SET s.schema = $schema;

// name: lock
// Writers of the corpus take turns here, so what one reads stays true until it commits.
MATCH (s:Store {product: 'kgplatform'}) SET s.lock = true REMOVE s.lock;

// name: changed
MATCH (s:Store {product: 'kgplatform'}) SET s.revision = s.revision + 1, s.settled = false;

// name: settled
MATCH (s:Store {product: 'kgplatform'}) SET s.settled = true;

// name: counts
RETURN COUNT { (:Document) } AS documents, COUNT { (:Sentence) } AS sentences,
       COUNT { ()-[:MENTIONS]->() } AS mentions, COUNT { (:Entity) } AS entities,
       COUNT { (:Relation) } AS relations, COUNT { ()-[:FACT]->() } AS facts,
       COUNT { (:Concept) } AS concepts, COUNT { ()-[:RELATED]->() } AS related;
