// From format 1 to 2. Each statement is safe to repeat, and the format changes last.

// name: rules
// A file of the user's own triples is a document too, and is never read again.
MATCH (d:Document) WHERE d.rules IS NULL
WITH d, head(COLLECT { MATCH (d)-[:CONTAINS]->()-[m:MENTIONS]->() RETURN m.subject_kind LIMIT 1 }) AS kind
WHERE kind IS NULL OR kind <> 'given'
CALL (d) { SET d.rules = 1 } IN TRANSACTIONS OF 10000 ROWS;

// name: accented
MATCH (e:Entity) WHERE e.family STARTS WITH 'name:' AND NOT all(key IN e.keys WHERE key =~ '\\p{ASCII}*')
RETURN [e.id, e.keys];

// name: done
MATCH (s:Store {product: 'kgplatform'}) SET s.format = $format;
