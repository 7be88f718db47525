// The user's corrections. A rejection's `subjects`, `objects` and `sentences` are ids, found anew after each change.

// name: all
MATCH (c:Correction)
WITH c ORDER BY c.number
RETURN collect([c.action, c.subject, c.relation, c.object]);

// name: rejections
MATCH (c:Correction {action: 'reject'})
RETURN collect([c.subject, c.relation, c.object, coalesce(c.subjects, []), coalesce(c.objects, []), coalesce(c.sentences, [])]);

// name: unsettle
MATCH (s:Store {product: 'kgplatform'}) SET s.settled = false, s.corrected = coalesce(s.corrected, 0) + 1;

// name: add
CALL () { MATCH (c:Correction) RETURN coalesce(max(c.number), 0) AS last }
UNWIND range(1, size($rows)) AS i
CREATE (c:Correction {number: last + i}) SET c += $rows[i - 1];

// name: remove
// Predictions that a rejection took away come back with the next `predict`.
UNWIND $rows AS row
MATCH (c:Correction {action: row.action, subject: row.subject})
WHERE coalesce(c.relation, '') = coalesce(row.relation, '') AND coalesce(c.object, '') = coalesce(row.object, '')
CALL (c) { MATCH (r:Run {kind: 'predict', current: true}) WHERE c.deleted SET r.revision = -1 }
DELETE c;

// name: pardon
MATCH ()-[f:FACT {rejected: true}]->() USING INDEX SEEK f:FACT(rejected)
SET f.rejected = null, f.dirty = true;

// name: reject
// A rejected fact stays, since its mentions do, but has no confidence. What was predicted from it, or repeats it, goes.
UNWIND $rows AS row
MATCH (c:Correction {action: 'reject', subject: row.subject, relation: row.relation, object: row.object})
CALL (row) {
  UNWIND row.subjects AS id
  MATCH (:Entity {id: id})-[f:FACT]->(o) WHERE o.id IN row.objects AND f.relation = row.relation
  SET f.rejected = true, f.confidence = 0.0
  RETURN collect(f.id) AS facts
}
WITH c, row, facts, COLLECT {
  UNWIND facts AS fact MATCH (s)-[m:MENTIONS {fact: fact}]->() USING INDEX SEEK m:MENTIONS(fact) RETURN s.id
} AS sentences
CALL (row, facts, sentences) {
  UNWIND row.subjects AS id
  MATCH (s:Entity {id: id})-[p:PREDICTED]-(o)
  WHERE o.id IN row.objects
    AND (p.fact IN facts OR (p.fact = 0 AND p.sentence IN sentences) OR (p.relation = row.relation AND startNode(p) = s))
  DELETE p
  RETURN count(*) AS deleted
}
SET c.subjects = row.subjects, c.objects = row.objects, c.sentences = sentences,
    c.deleted = CASE WHEN c.deleted OR deleted > 0 THEN true END;

// name: stated
UNWIND $subjects AS id
MATCH (s:Entity {id: id})-[f:FACT]->(o) WHERE o.id IN $objects AND f.relation IN $texts
RETURN collect(DISTINCT [s.name, f.relation, o.name]);

// name: spellings
UNWIND $entities AS id
MATCH (e:Entity {id: id})
CALL (e) {
  MATCH (e)<-[n:NAMES]-() RETURN n.name AS spelling
  UNION
  MATCH (e)-[f:FACT]-() WITH e, f, f.id AS fact MATCH ()-[m:MENTIONS {fact: fact}]->() USING INDEX SEEK m:MENTIONS(fact)
  RETURN CASE WHEN startNode(f) = e THEN m.subject ELSE m.object END AS spelling
}
RETURN collect(DISTINCT spelling);
