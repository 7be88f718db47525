// Reads for questions and reports. Of $subjects, $objects and $pairs, which hold entity ids, two are empty.

// name: entities
// Those that have one of the keys, and those that documents shorten to one.
CALL () {
  CALL () {
    MATCH (e:Entity {name: $name}) RETURN e
    UNION
    UNWIND $keys AS key MATCH (e:Entity {family: key.family}) USING INDEX SEEK e:Entity(family) WHERE key.key IN e.keys RETURN e
  }
  RETURN collect([e.id, e.name, e.type]) AS own
}
CALL () {
  UNWIND $keys AS key
  WITH DISTINCT key.key AS key
  MATCH ()-[n:NAMES {short: key}]->(e) USING INDEX SEEK n:NAMES(short)
  WITH DISTINCT e
  RETURN collect([e.id, e.name, e.type]) AS longer
}
RETURN [own, longer];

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

// name: held
CALL () {
  UNWIND $subjects AS id MATCH (e:Entity {id: id})-[f:FACT]->() USING INDEX SEEK e:Entity(id) RETURN f
  UNION ALL
  UNWIND $objects AS id MATCH (e:Entity {id: id})<-[f:FACT]-() USING INDEX SEEK e:Entity(id) RETURN f
  UNION ALL
  UNWIND $pairs AS pair MATCH (s:Entity {id: pair[0]}), (o:Entity {id: pair[1]}) USING INDEX SEEK s:Entity(id) USING INDEX SEEK o:Entity(id)
  WITH s, o MATCH (s)-[f:FACT]->(o) RETURN f
}
WITH f WHERE ($stems IS NULL OR any(stem IN $stems WHERE toLower(f.relation) CONTAINS stem)) AND coalesce(f.confidence, 1) >= $least
WITH f.relation_id AS relation, collect(f.id) AS facts
MATCH (r:Relation {id: relation}) USING INDEX SEEK r:Relation(id)
RETURN collect([r.id, r.text, r.subject_type, r.object_type, facts]);

// name: degree
UNWIND $subjects + $objects AS id
MATCH (e:Entity {id: id}) USING INDEX SEEK e:Entity(id)
RETURN sum(COUNT { (e)-[:FACT]-() });

// name: premises
MATCH (run:Run {kind: 'graphs', current: true})
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
UNWIND $texts AS text
MATCH (q:Relation {text: text})<-[e:ENTAILS]-(p) USING INDEX SEEK q:Relation(text) WHERE e.run = run.id
WITH p.text AS premise, e.reversed AS reversed, max(e.score) AS score
RETURN collect([premise, reversed, score]);

// name: best_facts
UNWIND $rows AS row
WITH row[0] AS id, row[1] AS score
MATCH ()-[f:FACT {id: id}]->() USING INDEX SEEK f:FACT(id)
WITH id, score, coalesce(f.date, date('0001-01-01')) AS date
ORDER BY score DESC, date DESC, id LIMIT $limit
RETURN collect([id, score]);

// name: facts
UNWIND $rows AS row
WITH row[0] AS id, row[1] AS score
MATCH (subject)-[f:FACT {id: id}]->(object) USING INDEX SEEK f:FACT(id) WHERE f.rejected IS NULL
CALL (id) {
  MATCH (d)-[:CONTAINS]->(s)-[m:MENTIONS {fact: id}]->() USING INDEX SEEK m:MENTIONS(fact)
  WHERE ($since IS NULL OR m.date >= $since) AND ($until IS NULL OR m.date <= $until)
  AND all(cell IN $cells WHERE any(column IN cell[0] WHERE toLower(toStringOrNull(d[column])) IN cell[1]))
  RETURN d, s, m ORDER BY coalesce(m.confidence, 1) < $least, coalesce(m.date, date('0001-01-01')) DESC, s.id LIMIT 1
}
RETURN collect([
  subject.name, f.relation, object.name, score, f.confidence,
  [s.text, m.subject, f.relation, m.object, m.spans + [m.start, m.end]], toString(m.date), d.id, d.date_precision, s.page, s.id,
  [m.subject_type, m.object_type]
]);

// name: circumstances
// The mentions of a relation that have a time, place or amount: of the side's facts, or in sentences that name $values.
CALL () {
  CALL () {
    UNWIND $subjects AS id MATCH (e:Entity {id: id})-[f:FACT]->() USING INDEX SEEK e:Entity(id) RETURN f
    UNION ALL
    UNWIND $objects AS id MATCH (e:Entity {id: id})<-[f:FACT]-() USING INDEX SEEK e:Entity(id) RETURN f
  }
  WITH f WHERE f.relation = $text
  WITH f.id AS fact
  MATCH (s)-[m:MENTIONS {fact: fact}]->() USING INDEX SEEK m:MENTIONS(fact) RETURN s, m
  UNION
  UNWIND CASE WHEN $subjects + $objects = [] THEN $values ELSE [] END AS id
  MATCH (e:Entity {id: id})<-[:NAMES]-(s)-[m:MENTIONS]->(r) USING INDEX SEEK e:Entity(id) WHERE r.text = $text RETURN s, m
}
UNWIND $properties AS property
WITH s, m, property, m[property] AS value, m.fact AS fact
WHERE value IS NOT NULL AND coalesce(m.confidence, 1) >= $least
  AND ($values IS NULL OR any(id IN [(s)-[n:NAMES]->(e) WHERE n.name = value | e.id] WHERE id IN $values))
MATCH (subject)-[f:FACT {id: fact}]->(object) USING INDEX SEEK f:FACT(id) WHERE f.rejected IS NULL
MATCH (d)-[:CONTAINS]->(s)
WHERE ($since IS NULL OR m.date >= $since) AND ($until IS NULL OR m.date <= $until)
  AND all(cell IN $cells WHERE any(column IN cell[0] WHERE toLower(toStringOrNull(d[column])) IN cell[1]))
RETURN collect([
  CASE WHEN $passive THEN object.name ELSE subject.name END, $text, value, null, m.confidence,
  [s.text, m.subject, $text, m.object, m.spans + [m.start, m.end]], toString(m.date), d.id, d.date_precision, s.page, s.id,
  [CASE WHEN $passive THEN m.object_type ELSE m.subject_type END, {time: 'time', place: 'location', amount: 'finance'}[property]]
]);

// name: predictions
// A link rests on a mention, or else was read from its sentence and has `spans`.
MATCH (run:Run {kind: 'predict', current: true})
WITH collect(run.id) AS runs
CALL (runs) {
  UNWIND $subjects AS id MATCH (e:Entity {id: id})-[p:PREDICTED]->() USING INDEX SEEK e:Entity(id) RETURN p
  UNION ALL
  UNWIND $objects AS id MATCH (e:Entity {id: id})<-[p:PREDICTED]-() USING INDEX SEEK e:Entity(id) RETURN p
  UNION ALL
  UNWIND $pairs AS pair MATCH (s:Entity {id: pair[0]}), (o:Entity {id: pair[1]}) USING INDEX SEEK s:Entity(id) USING INDEX SEEK o:Entity(id)
  WITH s, o MATCH (s)-[p:PREDICTED]->(o) RETURN p
  UNION ALL
  UNWIND CASE WHEN $everywhere THEN runs ELSE [] END AS run
  MATCH ()-[p:PREDICTED {run: run}]->() USING INDEX SEEK p:PREDICTED(run) RETURN p
}
WITH p WHERE ($texts IS NULL OR p.relation IN $texts) AND p.run IN runs
MATCH (d)-[:CONTAINS]->(s:Sentence {id: p.sentence}) USING INDEX SEEK s:Sentence(id)
WITH p, d, s, head([(s)-[m:MENTIONS]->() WHERE m.fact = p.fact | m]) AS m, startNode(p) AS subject, endNode(p) AS object
WITH p, d, s, m, subject, object, coalesce(m.date, d.date) AS date
WHERE (m IS NOT NULL OR p.spans IS NOT NULL) AND ($since IS NULL OR date >= $since) AND ($until IS NULL OR date <= $until)
  AND all(cell IN $cells WHERE any(column IN cell[0] WHERE toLower(toStringOrNull(d[column])) IN cell[1]))
ORDER BY p.score DESC, subject.name, object.name
RETURN collect([
  subject.name, p.relation, object.name, p.score, m.confidence,
  CASE WHEN m IS NULL THEN [s.text, subject.name, '', object.name, p.spans]
    ELSE [s.text, m.subject, endNode(m).text, m.object, m.spans + [m.start, m.end]] END,
  toString(date), d.id, d.date_precision, s.page, s.id,
  [coalesce(m.subject_type, subject.type), coalesce(m.object_type, object.type)], m IS NULL
]);

// name: facts_with
MATCH (r:Relation) WHERE r.text IN $texts
MATCH ()-[f:FACT {relation_id: r.id}]->() USING INDEX SEEK f:FACT(relation_id) WHERE coalesce(f.confidence, 1) >= $least
RETURN collect(f.id);

// name: holders
CALL () {
  UNWIND $sought AS row
  MATCH (r:Relation {text: row[0]}) USING INDEX SEEK r:Relation(text)
  MATCH (a)-[f:FACT {relation_id: r.id}]->(b) USING INDEX SEEK f:FACT(relation_id)
  WITH f.id AS fact, CASE WHEN row[1] THEN b.id ELSE a.id END AS entity
  MATCH (s)-[m:MENTIONS {fact: fact}]->() USING INDEX SEEK m:MENTIONS(fact)
  RETURN s.id AS sentence, entity
  UNION
  MATCH (run:Run {kind: 'predict', method: 'mixture', current: true})
  MATCH (a)-[p:PREDICTED {run: run.id}]->(b) USING INDEX SEEK p:PREDICTED(run) WHERE p.relation = $text
  RETURN p.sentence AS sentence, CASE WHEN $turned THEN b.id ELSE a.id END AS entity
}
RETURN collect([sentence, entity]);

// name: types
MATCH (e:Entity)
WITH e.type AS type, count(*) AS entities ORDER BY entities DESC
RETURN collect(type);

// name: briefs
UNWIND $entities AS id
MATCH (e:Entity {id: id})-[f:FACT]-(other) USING INDEX SEEK e:Entity(id)
WHERE coalesce(f.confidence, 1) >= $least AND NOT other.id IN $entities
RETURN collect([
  f.id, f.relation, startNode(f) = e, other.name, other.type, other.family STARTS WITH 'name:', f.mentions,
  coalesce(f.confidence, 1.0)
]);

// name: kinds
// What follows a name in "X, an antibiotic" and "X is an antibiotic". Of a hub, only some sentences are looked at.
UNWIND $names AS name
MATCH (e:Entity {name: name}) USING INDEX SEEK e:Entity(name)
CALL (e) { MATCH (e)<-[n:NAMES]-(s) RETURN substring(s.text, n.end, 70) AS after LIMIT 200 }
WITH name, after WHERE after =~ '(?s)(,|,? (which )?(is|was)) an? .*| [(]an? .*'
RETURN collect(DISTINCT [name, after]);

// name: busiest
// The organizations that stand in a relation to most others.
MATCH (r:Relation {text: $relation, subject_type: 'organization', object_type: 'organization'})
MATCH (s)-[:FACT {relation_id: r.id}]->(o) WHERE s.family STARTS WITH 'name:' AND o.family STARTS WITH 'name:'
WITH s.name AS name, count(*) AS facts ORDER BY facts DESC, name LIMIT 5
RETURN collect(name);

// name: sample_entailments
MATCH (run:Run {kind: 'graphs', current: true})
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
MATCH (p)-[e:ENTAILS {run: run.id}]->(q) USING INDEX SEEK e:ENTAILS(run) WHERE p.subject_type = p.object_type AND p.marker IS NULL
WITH p, e, q ORDER BY e.score DESC
WITH p, head(collect({hypothesis: q.text, reversed: e.reversed, score: e.score})) AS best
ORDER BY COUNT { (p)<-[:MENTIONS]-() } DESC LIMIT 6
RETURN p.text AS premise, best.hypothesis AS hypothesis, p.subject_type AS type, best.reversed AS reversed,
       best.score AS score;

// name: sample_predictions
MATCH (run:Run {kind: 'predict', current: true})
MATCH (s)-[p:PREDICTED {run: run.id}]->(o) USING INDEX SEEK p:PREDICTED(run) WHERE s.family STARTS WITH 'name:' AND o.family STARTS WITH 'name:'
WITH s, p, o WHERE p.probability IS NOT NULL ORDER BY p.probability DESC
WITH p.relation AS relation, head(collect([s.name, o.name, p.probability, p.evidence])) AS best
RETURN best[0] AS subject, relation, best[1] AS object, best[2] AS probability, best[3] AS evidence
ORDER BY probability DESC LIMIT 4;
