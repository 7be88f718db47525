// The store as tables, for exports and data frames. Each row is one list, in the order of the columns that
// store/tables.py declares. Derived edges come from the current runs only.

// name: documents
MATCH (d:Document)
RETURN [d.id, d.title, d.source, toString(d.date), d.sentences, d.date_precision,
        [name IN d.columns | [name, d[name]]]];

// name: sentences
MATCH (d:Document)-[:CONTAINS]->(s:Sentence)
RETURN [d.id, s.position, s.text, s.id, s.kind, s.page, s.sheet];

// name: entities
MATCH (e:Entity)
RETURN [e.name, e.type, e.id];

// name: relations
MATCH (r:Relation)
RETURN [r.text, r.base, r.marker, r.subject_type, r.object_type, COUNT { (r)<-[:MENTIONS]-() }, r.id];

// name: facts
// The largest table comes a page at a time, as in corpus.cypher.
UNWIND range($low, $high - 1) AS place
MATCH (s)-[f:FACT]->(o) WHERE id(f) = place AND f.rejected IS NULL
CALL (f) {
  WITH f.id AS fact
  MATCH (d)-[:CONTAINS]->(told)-[m:MENTIONS {fact: fact}]->() USING INDEX SEEK m:MENTIONS(fact)
  RETURN min([-coalesce(m.confidence, 1.0), d.id, told.position, told.text]) AS best
}
RETURN collect([s.name, f.relation, o.name, s.type, o.type, f.mentions, toString(f.date), f.score, f.run,
                s.id, f.relation_id, o.id, f.id, f.confidence, best[3], best[1]]);

// name: predictions
MATCH (run:Run {kind: 'predict', current: true})
MATCH (s)-[p:PREDICTED {run: run.id}]->(o) USING INDEX SEEK p:PREDICTED(run)
RETURN [s.name, p.relation, o.name, s.type, o.type, p.score, p.evidence, p.run, s.id, p.relation_id, o.id,
        p.probability, head(COLLECT { MATCH (d)-[:CONTAINS]->(:Sentence {id: p.sentence}) RETURN d.id })];

// name: entailments
MATCH (run:Run {kind: 'graphs', current: true}) WHERE $method IN ['', run.method]
WITH run ORDER BY run.in_use, run.finished DESC LIMIT 1
MATCH (p)-[e:ENTAILS {run: run.id}]->(q) USING INDEX SEEK e:ENTAILS(run)
RETURN [p.text, q.text, e.reversed, p.subject_type, p.object_type, e.score, e.local, e.global, e.nli, e.method, e.run,
        p.id, q.id];

// name: corrections
MATCH (c:Correction)
WITH c ORDER BY c.number
RETURN [c.action, c.subject, c.relation, c.object];

// name: concepts
MATCH (c:Concept)
RETURN [c.text];

// name: knowledge
MATCH (head:Concept)-[e:RELATED]->(tail)
RETURN [head.text, e.relation, tail.text, e.source, e.polarity, e.weight, e.score, e.run];

// name: places
UNWIND $rows AS row
CALL (row) {
  MATCH (d:Document)-[:CONTAINS]->(s:Sentence {id: row[0]})-[m:MENTIONS]->() USING INDEX SEEK s:Sentence(id)
  WHERE m.fact = row[1] AND coalesce(m.start, -1) = row[2]
  RETURN [s.text, d.id] + coalesce(m.spans, [null, null, null, null]) AS place LIMIT 1
}
RETURN collect(place);
