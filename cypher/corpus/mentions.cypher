// Mentions, and the relations that they point to.

// name: create
CYPHER replan=skip
UNWIND $relations AS relation
MERGE (r:Relation {id: relation[0]})
ON CREATE SET r.text = relation[1], r.base = relation[2], r.marker = relation[3],
              r.subject_type = relation[4], r.object_type = relation[5]
WITH r, relation
UNWIND relation[6] AS m
MATCH (s:Sentence {id: m[0]}) USING INDEX SEEK s:Sentence(id)
CREATE (s)-[:MENTIONS {
  fact: m[1], wording: m[2], date: m[3], start: m[4], end: m[5], spans: m[6],
  subject: m[7], subject_type: m[8], subject_kind: m[9], object: m[10], object_type: m[11], object_kind: m[12],
  confidence: m[13], time: m[14][0], time_iso: m[14][1], place: m[14][2], amount: m[14][3]
}]->(r);

// name: spelling
// The mentions that spell a host entity in one of the given ways.
CYPHER replan=skip
UNWIND $hosts AS host
MATCH (e:Entity {id: host.id})-[f:FACT]-() USING INDEX SEEK e:Entity(id)
WITH host.texts AS texts, f.id AS fact, startNode(f) = e AS first, endNode(f) = e AS second
MATCH ()-[m:MENTIONS {fact: fact}]->() USING INDEX SEEK m:MENTIONS(fact)
WHERE (first AND m.subject IN texts) OR (second AND m.object IN texts)
WITH DISTINCT id(m) AS place ORDER BY place
RETURN collect(place);

// name: take
// Deletes mentions, and returns them.
UNWIND $places AS place
MATCH (s)-[m:MENTIONS]->(r) WHERE id(m) = place
WITH s, m, r, m.fact AS fact
MATCH (subject)-[f:FACT {id: fact}]->(object) USING INDEX SEEK f:FACT(id)
WITH collect(m) AS mentions, collect(DISTINCT f) AS facts, collect([
  [s.id, m.wording, m.date, [m.subject, m.subject_type, m.subject_kind], r.text,
   [m.object, m.object_type, m.object_kind], m.start, m.end, m.spans, m.confidence,
   [m.time, m.time_iso, m.place, m.amount]],
  [subject.id, subject.name, subject.type], [object.id, object.name, object.type]
]) AS taken
FOREACH (f IN facts | SET f.dirty = true)
FOREACH (m IN mentions | DELETE m)
RETURN taken;

// name: delete_unused_relations
MATCH (r:Relation) WHERE NOT (r)<-[:MENTIONS]-() AND r.imported IS NULL
CALL (r) { DETACH DELETE r } IN TRANSACTIONS OF 2000 ROWS;
