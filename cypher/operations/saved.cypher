// The saved queries of `kgp query NAME` and of Neo4j Browser. After its name, each has a line that says what it gives,
// and a line for each parameter with a default. Derived edges are read from the current run only.
// `toString(p.run)` keeps the planner from starting at the index of all predicted links.

// name: overview
// A picture of the named entities with most facts, and the best-attested fact of each pair of them.
// default: min_confidence = 0.69
// default: limit = 12
MATCH (e:Entity) WHERE e.family STARTS WITH 'name:'
WITH e ORDER BY COUNT { (e)-[:FACT]-() } DESC LIMIT $limit
WITH collect(e) AS busiest
UNWIND busiest AS a
OPTIONAL MATCH (a)-[f:FACT]->(b) WHERE b IN busiest AND coalesce(f.confidence, 1) >= $min_confidence AND f.rejected IS NULL
WITH a, b, f ORDER BY f.mentions DESC, f.id
RETURN a, head(collect(f)) AS fact, b;

// name: entities
// The entities whose names hold some text, those with most facts first.
// default: text = ""
// default: limit = 25
MATCH (e:Entity) WHERE toLower(e.name) CONTAINS toLower($text)
RETURN e.name AS name, e.type AS type, COUNT { (e)-[:FACT]-() } AS facts
ORDER BY facts DESC, name LIMIT $limit;

// name: relations
// The typed relations whose text holds some text, the most mentioned first.
// default: text = ""
// default: limit = 25
MATCH (r:Relation) WHERE toLower(r.text) CONTAINS toLower($text)
RETURN r.text AS relation, r.subject_type AS subject_type, r.object_type AS object_type,
       COUNT { (r)<-[:MENTIONS]-() } AS mentions
ORDER BY mentions DESC, relation LIMIT $limit;

// name: facts
// What is stated about an entity, the best attested first.
// default: min_confidence = 0.69
// default: limit = 25
MATCH (:Entity {name: $entity})-[f:FACT]-() WHERE coalesce(f.confidence, 1) >= $min_confidence AND f.rejected IS NULL
WITH DISTINCT f ORDER BY f.mentions DESC, f.id LIMIT $limit
RETURN startNode(f).name AS subject, f.relation AS relation, endNode(f).name AS object,
       f.mentions AS mentions, f.date AS date, f.confidence AS confidence;

// name: timeline
// An entity's dated facts, the newest first.
// default: min_confidence = 0.69
// default: limit = 25
MATCH (:Entity {name: $entity})-[f:FACT]-() WHERE f.date IS NOT NULL AND coalesce(f.confidence, 1) >= $min_confidence AND f.rejected IS NULL
WITH DISTINCT f ORDER BY f.date DESC, f.id LIMIT $limit
RETURN f.date AS date, startNode(f).name AS subject, f.relation AS relation, endNode(f).name AS object;

// name: neighbourhood
// A picture of an entity's facts, with the links predicted for those pairs.
// default: min_confidence = 0.69
// default: limit = 25
MATCH (e:Entity {name: $entity})-[f:FACT]-(other) WHERE coalesce(f.confidence, 1) >= $min_confidence AND f.rejected IS NULL
WITH e, f, other ORDER BY other.type = 'thing', f.mentions DESC, f.id LIMIT $limit
WITH e, f, other, COLLECT { MATCH (run:Run {kind: 'predict', current: true}) RETURN run.id } AS runs
OPTIONAL MATCH (e)-[p:PREDICTED]-(other) WHERE toString(p.run) IN runs
RETURN e, f, other, p;

// name: evidence
// The sentences that state a fact, the newest first. With no relation, those of every fact of the pair.
// default: relation = ""
// default: limit = 25
MATCH (:Entity {name: $subject})-[f:FACT]->(:Entity {name: $object}) WHERE $relation IN ['', f.relation] AND f.rejected IS NULL
MATCH (s)-[m:MENTIONS {fact: f.id}]->() USING INDEX SEEK m:MENTIONS(fact)
MATCH (d:Document)-[:CONTAINS]->(s)
RETURN f.relation AS relation, m.date AS date, d.id AS document, s.text AS sentence, m.confidence AS confidence
ORDER BY date IS NULL, date DESC, document LIMIT $limit;

// name: events
// An entity's facts that have a time, a place or an amount, the latest first.
// default: min_confidence = 0.69
// default: limit = 25
MATCH (:Entity {name: $entity})-[f:FACT]-()
WITH DISTINCT f
MATCH ()-[m:MENTIONS {fact: f.id}]->() USING INDEX SEEK m:MENTIONS(fact)
WHERE f.rejected IS NULL AND coalesce(m.time, m.place, m.amount) IS NOT NULL AND coalesce(m.confidence, 1) >= $min_confidence
WITH DISTINCT f, m.time AS time, m.time_iso AS iso, m.place AS place, m.amount AS amount
ORDER BY iso IS NULL, iso DESC, f.id LIMIT $limit
RETURN startNode(f).name AS subject, f.relation AS relation, endNode(f).name AS object, time, place, amount;

// name: naming
// The sentences, headings and table rows that name an entity or refer to it.
// default: limit = 25
MATCH (d:Document)-[:CONTAINS]->(s)-[:NAMES]->(:Entity {name: $entity})
WITH DISTINCT d, s ORDER BY d.id, s.position LIMIT $limit
RETURN d.id AS document, coalesce(s.sheet, s.page) AS page, s.kind AS kind, s.text AS sentence;

// name: sentences
// The sentences, headings and table rows that hold some text.
// default: limit = 25
MATCH (d:Document)-[:CONTAINS]->(s:Sentence) WHERE toLower(s.text) CONTAINS toLower($text)
WITH d, s LIMIT $limit
RETURN d.id AS document, coalesce(s.sheet, s.page) AS page, s.kind AS kind, s.text AS sentence;

// name: connection
// The shortest chains of facts, of at most four, between two entities.
// default: min_confidence = 0.69
// default: limit = 10
MATCH (a:Entity {name: $subject}), (b:Entity {name: $object}) WHERE a <> b
MATCH path = allShortestPaths((a)-[:FACT*..4]-(b)) WHERE all(f IN relationships(path) WHERE coalesce(f.confidence, 1) >= $min_confidence AND f.rejected IS NULL)
RETURN [f IN relationships(path) | startNode(f).name + ' ' + f.relation + ' ' + endNode(f).name] AS chain
LIMIT $limit;

// name: document
// The facts that one document states, in its order.
// default: min_confidence = 0.69
// default: limit = 100
MATCH (:Document {id: $document})-[:CONTAINS]->(s)-[m:MENTIONS]->(r) WHERE coalesce(m.confidence, 1) >= $min_confidence
  AND NOT m.fact IN COLLECT { MATCH ()-[f:FACT {rejected: true}]->() USING INDEX SEEK f:FACT(rejected) RETURN f.id }
RETURN m.subject AS subject, r.text AS relation, m.object AS object, s.text AS sentence
ORDER BY s.position, m.start LIMIT $limit;

// name: conflicts
// Facts that one sentence states and another denies with "not".
// default: min_confidence = 0.69
// default: limit = 25
MATCH (r:Relation {marker: 'not'})
MATCH (a)-[denied:FACT {relation_id: r.id}]->(b) USING INDEX SEEK denied:FACT(relation_id)
MATCH (a)-[stated:FACT]->(b) WHERE stated.relation = r.base AND all(f IN [stated, denied] WHERE coalesce(f.confidence, 1) >= $min_confidence AND f.rejected IS NULL)
RETURN a.name AS subject, r.base AS relation, b.name AS object, stated.mentions AS stated, denied.mentions AS denied
ORDER BY stated + denied DESC, subject, object LIMIT $limit;

// name: predictions
// An entity's predicted links, the likeliest first, each with the sentence that it rests on.
// default: limit = 25
MATCH (run:Run {kind: 'predict', current: true})
MATCH (:Entity {name: $entity})-[p:PREDICTED]-() WHERE toString(p.run) = run.id
WITH DISTINCT p
RETURN startNode(p).name AS subject, p.relation AS relation, endNode(p).name AS object, p.score AS score,
       p.evidence AS evidence
ORDER BY score DESC, subject, relation, object LIMIT $limit;

// name: predicted_relation
// The pairs that `predict --relation` found, the likeliest first, with their evidence. With no relation, those of all.
// default: relation = ""
// default: limit = 100
MATCH (run:Run {kind: 'predict', current: true})
WHERE run.method STARTS WITH 'relation ' AND ($relation IN ['', substring(run.method, 9)] OR run.settings CONTAINS '"relation": "' + $relation + '"')
MATCH (a)-[p:PREDICTED {run: run.id}]->(b) USING INDEX SEEK p:PREDICTED(run)
WITH a, p, b ORDER BY p.probability DESC, a.name, b.name LIMIT $limit
MATCH (d:Document)-[:CONTAINS]->(s:Sentence {id: p.sentence}) USING INDEX SEEK s:Sentence(id)
RETURN a.name AS subject, p.relation AS relation, b.name AS object, p.probability AS probability,
       p.evidence AS evidence, d.id AS document, d.date AS date
ORDER BY probability DESC, subject, object;

// name: relation_graph
// A picture of those pairs. Each edge holds its evidence.
// default: relation = ""
// default: limit = 100
MATCH (run:Run {kind: 'predict', current: true})
WHERE run.method STARTS WITH 'relation ' AND ($relation IN ['', substring(run.method, 9)] OR run.settings CONTAINS '"relation": "' + $relation + '"')
MATCH (a)-[p:PREDICTED {run: run.id}]->(b) USING INDEX SEEK p:PREDICTED(run)
RETURN a, p, b ORDER BY p.probability DESC, a.name, b.name LIMIT $limit;

// name: entailments
// What a relation entails, in the graph that answers questions or in that of another method.
// default: method = ""
// default: limit = 25
MATCH (run:Run {kind: 'graphs', current: true}) WHERE $method IN ['', run.method]
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
MATCH (p:Relation {text: $relation})-[e:ENTAILS]->(q) WHERE e.run = run.id
RETURN q.text AS hypothesis, e.reversed AS reversed, e.score AS score,
       p.subject_type AS subject_type, p.object_type AS object_type
ORDER BY score DESC, hypothesis, subject_type, object_type LIMIT $limit;

// name: premises
// What entails a relation.
// default: method = ""
// default: limit = 25
MATCH (run:Run {kind: 'graphs', current: true}) WHERE $method IN ['', run.method]
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
MATCH (p)-[e:ENTAILS]->(q:Relation {text: $relation}) WHERE e.run = run.id
RETURN p.text AS premise, e.reversed AS reversed, e.score AS score,
       p.subject_type AS subject_type, p.object_type AS object_type
ORDER BY score DESC, premise, subject_type, object_type LIMIT $limit;

// name: entailment_graph
// A picture of the best entailments to and from a relation, between the types that it has most often.
// default: method = ""
// default: limit = 25
MATCH (run:Run {kind: 'graphs', current: true}) WHERE $method IN ['', run.method]
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
MATCH (r:Relation {text: $relation}) WHERE run.id IN [(r)-[e:ENTAILS]-() | e.run]
WITH run, r ORDER BY COUNT { (r)<-[:MENTIONS]-() } DESC, r.id LIMIT 1
MATCH (r)-[e:ENTAILS]-(other) WHERE e.run = run.id
RETURN r, e, other ORDER BY e.score DESC LIMIT $limit;

// name: paraphrases
// Clusters of relations that entail each other, around their most mentioned member or around a given relation.
// default: relation = ""
// default: min_score = 0.0
// default: method = ""
// default: limit = 25
MATCH (run:Run {kind: 'graphs', current: true}) WHERE $method IN ['', run.method]
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
MATCH (p)-[there:ENTAILS {run: run.id}]->(q) USING INDEX SEEK there:ENTAILS(run)
WHERE $relation IN ['', p.text] AND there.score >= $min_score AND p <> q
MATCH (q)-[back:ENTAILS]->(p) WHERE back.run = run.id AND back.reversed = there.reversed AND back.score >= $min_score
WITH p, q, there ORDER BY there.score + back.score DESC, q.text
WITH p, COUNT { (p)<-[:MENTIONS]-() } AS mentions, max([COUNT { (q)<-[:MENTIONS]-() }, q.id]) AS commonest,
     collect(q.text + CASE WHEN there.reversed THEN ' (reversed)' ELSE '' END) AS paraphrases
WHERE $relation <> '' OR [mentions, p.id] > commonest
RETURN p.text AS relation, p.subject_type AS subject_type, p.object_type AS object_type, paraphrases
ORDER BY mentions DESC, relation LIMIT $limit;

// name: concept
// The stored knowledge about a word or phrase.
// default: limit = 25
MATCH (:Concept {text: toLower($text)})-[e:RELATED]-()
WITH DISTINCT e
RETURN startNode(e).text AS head, e.relation AS relation, endNode(e).text AS tail, e.source AS source,
       e.polarity AS polarity, e.weight AS weight
ORDER BY weight IS NULL, weight DESC, head, relation, tail LIMIT $limit;

// name: knowledge
// The stored knowledge between two concepts, in both directions.
MATCH (:Concept {text: toLower($head)})-[e:RELATED]-(:Concept {text: toLower($tail)})
WITH DISTINCT e
RETURN startNode(e).text AS head, e.relation AS relation, endNode(e).text AS tail, e.source AS source,
       e.polarity AS polarity, e.weight AS weight
ORDER BY head, relation, source;

// name: runs
// Every run, the newest first.
// default: limit = 25
MATCH (r:Run)
RETURN r.id AS id, r.kind AS kind, r.method AS method, r.status AS status, coalesce(r.current, false) AS current,
       toString(datetime.truncate('second', r.started)) AS started, r.metrics AS metrics
ORDER BY r.started DESC LIMIT $limit;
