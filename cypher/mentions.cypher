// Mentions, and the relations that they point to.

// name: create
UNWIND $relations AS relation
MERGE (r:Relation {id: relation[0]})
ON CREATE SET r.text = relation[1], r.base = relation[2], r.marker = relation[3],
              r.subject_type = relation[4], r.object_type = relation[5]
WITH r, relation
UNWIND relation[6] AS m
MATCH (s:Sentence {id: m[0]})
CREATE (s)-[:MENTIONS {
  fact: m[1], wording: m[2], date: m[3], start: m[4], end: m[5], spans: m[6],
  subject: m[7], subject_type: m[8], subject_kind: m[9], object: m[10], object_type: m[11], object_kind: m[12]
}]->(r);

// name: take
// Deletes the mentions that spell a host entity in one of the given ways, and returns them.
UNWIND $hosts AS host
MATCH (e:Entity {id: host.id})-[f:FACT]-()
MATCH (s)-[m:MENTIONS {fact: f.id}]->(r) USING INDEX m:MENTIONS(fact)
WHERE (startNode(f) = e AND m.subject IN host.texts) OR (endNode(f) = e AND m.object IN host.texts)
WITH DISTINCT s, m, r, f
WITH collect(m) AS mentions, collect(DISTINCT f) AS facts, collect({
  sentence: s.id, wording: m.wording, date: m.date, relation: r.text, start: m.start, end: m.end, spans: m.spans,
  subject: [m.subject, m.subject_type, m.subject_kind], object: [m.object, m.object_type, m.object_kind],
  entities: [e IN [startNode(f), endNode(f)] | [e.id, e.name, e.type]]
}) AS taken
FOREACH (f IN facts | SET f.dirty = true)
FOREACH (m IN mentions | DELETE m)
RETURN taken;

// name: delete_unused_relations
MATCH (r:Relation) WHERE NOT (r)<-[:MENTIONS]-() AND r.imported IS NULL
CALL (r) { DETACH DELETE r } IN TRANSACTIONS OF 2000 ROWS;
