// The sentences that questions are answered from. $since, $until and $cells choose among the documents.

// name: known
// Those of the keys that an entity has, or that a document shortens one to.
UNWIND $keys AS key
WITH key[0] AS key, key[1] AS family
WHERE EXISTS { MATCH (e:Entity {family: family}) USING INDEX SEEK e:Entity(family) WHERE key IN e.keys }
  OR EXISTS { MATCH ()-[n:NAMES {short: key}]->() USING INDEX SEEK n:NAMES(short) }
RETURN collect(key);

// name: naming
UNWIND $entities AS id
MATCH (e:Entity {id: id})<-[:NAMES]-(s)<-[:CONTAINS]-(d) USING INDEX SEEK e:Entity(id)
WHERE ($since IS NULL OR d.date >= $since) AND ($until IS NULL OR d.date <= $until)
  AND all(cell IN $cells WHERE any(column IN cell[0] WHERE toLower(toStringOrNull(d[column])) IN cell[1]))
WITH DISTINCT s, d LIMIT $limit
RETURN collect([s.id, s.text, s.position, d.id]);

// name: naming_in
MATCH (d:Document {id: $document})-[:CONTAINS]->(s) USING INDEX SEEK d:Document(id)
WHERE any(id IN [(s)-[:NAMES]->(e) | e.id] WHERE id IN $entities)
WITH s, d LIMIT $limit
RETURN collect([s.id, s.text, s.position, d.id]);

// name: page
MATCH (d:Document) USING INDEX SEEK d:Document(id) WHERE d.id > $after
WITH d ORDER BY d.id LIMIT 200
RETURN collect([d.id, [(d)-[:CONTAINS]->(s) WHERE s.text IS NOT NULL | s.id]]);

// name: matching
CALL db.index.fulltext.queryNodes('sentence_words', $words, {limit: $considered}) YIELD node AS s, score
MATCH (d)-[:CONTAINS]->(s)
WHERE ($since IS NULL OR d.date >= $since) AND ($until IS NULL OR d.date <= $until)
  AND all(cell IN $cells WHERE any(column IN cell[0] WHERE toLower(toStringOrNull(d[column])) IN cell[1]))
WITH s, d, score LIMIT $limit
RETURN collect([s.id, s.text, s.position, d.id, score]);

// name: whole
UNWIND $ids AS id
MATCH (d)-[:CONTAINS]->(s:Sentence {id: id}) USING INDEX SEEK s:Sentence(id) WHERE s.text IS NOT NULL
RETURN collect([
  s.id, s.text, s.position, d.id, toString(d.date), d.date_precision, s.page, s.kind,
  [(s)-[n:NAMES]->(e) | [n.start, n.end, n.name, n.type, e.id, e.name]]
]);

// name: text
MATCH (:Document {id: $document})-[:CONTAINS]->(s)
WITH s ORDER BY s.position
RETURN collect(s.text);

// name: indexed
CALL db.index.fulltext.awaitEventuallyConsistentIndexRefresh();

// name: columns
CALL db.propertyKeys() YIELD propertyKey
RETURN collect(propertyKey);
