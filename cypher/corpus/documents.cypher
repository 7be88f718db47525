// Documents and their sentences.

// name: stored
CYPHER replan=skip
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
RETURN collect([d.id, d.digest, d.parts, d.sentences]);

// name: write
CYPHER replan=skip
UNWIND $documents AS document
MERGE (d:Document {id: document.id})
SET d += document.properties
WITH d, document
UNWIND document.sentences AS s
CREATE (d)-[:CONTAINS]->(:Sentence {id: s[0], position: s[1], text: s[2], kind: s[3], page: s[4], sheet: s[5], speaker: s[6]});

// name: invalidate
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
SET d.digest = null, d.complete = false;

// name: some_sentences
UNWIND $ids AS id
MATCH (d:Document {id: id})-[:CONTAINS]->(s) USING INDEX SEEK d:Document(id)
WITH s LIMIT $limit
RETURN collect(s.id);

// name: retract
// What some sentences state and name goes, and whatever rested on it is marked.
UNWIND $ids AS id
MATCH (s:Sentence {id: id}) USING INDEX SEEK s:Sentence(id)
CALL (s) {
  MATCH (s)-[m:MENTIONS]->()
  WITH DISTINCT m.fact AS fact
  MATCH (subject)-[f:FACT {id: fact}]->(object) USING INDEX SEEK f:FACT(id)
  SET f.dirty = true, subject.dirty = true, object.dirty = true
}
CALL (s) {
  MATCH (s)-[n:NAMES]->(e)
  SET e.dirty = true
  WITH n WHERE n.short IS NOT NULL AND n.type <> 'person'
  MATCH (short:Entity {family: n.short}) USING INDEX SEEK short:Entity(family)
  SET short.dirty = true
}
CALL (s) { MATCH (s)-[edge:MENTIONS|NAMES]->() DELETE edge };

// name: unquote
// Predictions go with the mention that they rest on.
UNWIND $ids AS id
MATCH ()-[p:PREDICTED {sentence: id}]->() USING INDEX SEEK p:PREDICTED(sentence)
MATCH (s:Sentence {id: id}) USING INDEX SEEK s:Sentence(id)
WITH p WHERE NOT p.fact IN [(s)-[m:MENTIONS]->() | m.fact]
DELETE p;

// name: delete_sentences
UNWIND $ids AS id
MATCH (s:Sentence {id: id}) USING INDEX SEEK s:Sentence(id)
DETACH DELETE s;

// name: count_outdated
CYPHER replan=skip
MATCH (d:Document) USING INDEX SEEK d:Document(rules) WHERE d.rules < $rules AND d.complete
RETURN [count(*), sum(d.sentences)];

// name: outdated
MATCH (d:Document) USING INDEX SEEK d:Document(rules) WHERE d.rules < $rules AND d.complete
WITH d ORDER BY id(d)
RETURN collect([d.id, d.sentences]);

// name: texts
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
RETURN collect([d.id, d.title, toString(d.date), d.date_precision, COLLECT {
  MATCH (d)-[:CONTAINS]->(s) RETURN [s.text, s.kind, s.page, s.sheet, s.speaker] ORDER BY s.position
}]);

// name: reword
UNWIND $rows AS row
MATCH (s:Sentence {id: row[0]}) USING INDEX SEEK s:Sentence(id) WHERE s.text <> row[1]
SET s.text = row[1];

// name: reread
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
SET d.rules = $rules;

// name: delete
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
DELETE d;
