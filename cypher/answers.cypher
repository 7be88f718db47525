// Reads for questions and reports. $known are entity ids; $outgoing says whether they are subjects; $others, if
// given, limits the other end.

// name: entities
CALL () {
  MATCH (e:Entity {name: $name}) RETURN e
  UNION
  UNWIND $keys AS key MATCH (e:Entity {family: key.family}) WHERE key.key IN e.keys RETURN e
}
RETURN collect(e.id);

// name: near_entities
CALL db.index.fulltext.queryNodes('entity_words', $words, {limit: 50}) YIELD node, score
WITH node ORDER BY score * log(2 + COUNT { (node)-[:FACT]-() }) DESC LIMIT 5
RETURN collect(node.name);

// name: is_relation
RETURN EXISTS { MATCH (r:Relation) WHERE r.text IN $texts };

// name: common_relations
MATCH (r:Relation)
WITH r.text AS text, sum(COUNT { (r)<-[:MENTIONS]-() }) AS mentions ORDER BY mentions DESC LIMIT 20000
RETURN collect(text);

// name: relations_of
UNWIND $known AS id
MATCH (e:Entity {id: id})-[f:FACT]-(other)
WHERE (startNode(f) = e) = $outgoing AND ($others IS NULL OR other.id IN $others)
WITH f.relation_id AS relation, count(*) AS facts
MATCH (r:Relation {id: relation})
RETURN collect([r.id, r.text, r.subject_type, r.object_type, facts]);

// name: premises
MATCH (q:Relation {text: $text})<-[e:ENTAILS]-(p) USING INDEX q:Relation(text) WHERE e.run = $run
WITH p.text AS premise, e.reversed AS reversed, max(e.score) AS score
RETURN collect([premise, reversed, score]);

// name: facts
UNWIND $known AS id
MATCH (e:Entity {id: id})-[f:FACT]-(other)
WHERE (startNode(f) = e) = $outgoing AND ($others IS NULL OR other.id IN $others)
  AND ($scores IS NULL OR $scores[f.relation] IS NOT NULL)
WITH f ORDER BY $scores[f.relation] DESC, coalesce(f.date, date('0001-01-01')) DESC, f.id LIMIT $limit
CALL (f) {
  MATCH (s)-[m:MENTIONS {fact: f.id}]->() USING INDEX m:MENTIONS(fact)
  RETURN s, m ORDER BY coalesce(m.date, date('0001-01-01')) DESC, s.id LIMIT 1
}
MATCH (d:Document)-[:CONTAINS]->(s)
RETURN startNode(f).name AS subject, f.relation AS relation, endNode(f).name AS object,
       coalesce($scores[f.relation], 1.0) AS score,
       [s.text, m.subject, f.relation, m.object, m.spans + [m.start, m.end]] AS evidence, m.date AS date, d.id AS document;

// name: predictions
MATCH (run:Run {kind: 'predict', current: true})
UNWIND $known AS id
MATCH (e:Entity {id: id})-[p:PREDICTED]-(other) USING INDEX e:Entity(id)
WHERE p.run = run.id AND (startNode(p) = e) = $outgoing AND ($others IS NULL OR other.id IN $others)
  AND ($text IS NULL OR p.relation = $text)
CALL (p) {
  MATCH (d:Document)-[:CONTAINS]->(s:Sentence {id: p.sentence})-[m:MENTIONS]->(r) WHERE m.fact = p.fact
  RETURN d, s, m, r LIMIT 1
}
RETURN startNode(p).name AS subject, p.relation AS relation, endNode(p).name AS object, p.score AS score,
       [s.text, m.subject, r.text, m.object, m.spans + [m.start, m.end]] AS evidence, m.date AS date, d.id AS document
ORDER BY score DESC, subject, object;

// name: busiest
// The organizations that stand in a relation to most others.
MATCH (r:Relation {text: $relation, subject_type: 'organization', object_type: 'organization'})
MATCH (s)-[:FACT {relation_id: r.id}]->(o) WHERE s.family STARTS WITH 'name:' AND o.family STARTS WITH 'name:'
WITH s.name AS name, count(*) AS facts ORDER BY facts DESC, name LIMIT 5
RETURN collect(name);

// name: sample_entailments
MATCH (run:Run {kind: 'graphs', current: true})
WITH run ORDER BY run.finished DESC LIMIT 1
MATCH (p)-[e:ENTAILS {run: run.id}]->(q) USING INDEX e:ENTAILS(run) WHERE p.subject_type = p.object_type AND p.marker IS NULL
WITH p, e, q ORDER BY e.score DESC
WITH p, head(collect({hypothesis: q.text, reversed: e.reversed, score: e.score})) AS best
ORDER BY COUNT { (p)<-[:MENTIONS]-() } DESC LIMIT 6
RETURN p.text AS premise, best.hypothesis AS hypothesis, p.subject_type AS type, best.reversed AS reversed,
       best.score AS score;

// name: sample_predictions
MATCH (run:Run {kind: 'predict', current: true})
MATCH (s)-[p:PREDICTED {run: run.id}]->(o) USING INDEX p:PREDICTED(run) WHERE s.family STARTS WITH 'name:' AND o.family STARTS WITH 'name:'
WITH s, p, o ORDER BY p.score DESC
WITH p.relation AS relation, head(collect([s.name, o.name, p.score, p.evidence])) AS best
RETURN best[0] AS subject, relation, best[1] AS object, best[2] AS score, best[3] AS evidence
ORDER BY score DESC LIMIT 4;
