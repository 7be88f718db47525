// Bulk reads for the models. Collected columns come six times as fast as a record for each row.

// name: relations
MATCH (r:Relation) USING INDEX SEEK r:Relation(id) WHERE r.id >= $least
WITH r ORDER BY r.id LIMIT $limit
RETURN collect([r.id, r.text, r.subject_type, r.object_type]);

// name: last_mention
MATCH ()-[m:MENTIONS]->() RETURN max(id(m));

// name: last_fact
MATCH ()-[f:FACT]->() RETURN max(id(f));

// name: mentions
// A page is a range of the server's own ids, which follow the order on disk. Any other order thrashes its cache.
UNWIND range($low, $high - 1) AS place
MATCH (s)-[m:MENTIONS]->(r) WHERE id(m) = place AND coalesce(m.confidence, 1) >= $least
RETURN collect(m.fact) AS fact, collect(r.id) AS relation, collect(s.id) AS sentence, collect(m.wording) AS wording,
       collect(coalesce(m.start, -1)) AS start, collect(coalesce(m.end, -1)) AS end;

// name: facts
UNWIND range($low, $high - 1) AS place
MATCH (s)-[f:FACT]->(o) WHERE id(f) = place
RETURN collect(f.id) AS id, collect(s.id) AS subject, collect(o.id) AS object;

// name: sentence_texts
UNWIND $ids AS id
MATCH (s:Sentence {id: id}) USING INDEX SEEK s:Sentence(id)
RETURN collect([id, s.text]);

// name: entity_names
UNWIND $ids AS id
MATCH (e:Entity {id: id}) USING INDEX SEEK e:Entity(id)
RETURN collect([id, e.name]);
