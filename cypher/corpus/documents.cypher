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
CREATE (d)-[:CONTAINS]->(:Sentence {id: s[0], position: s[1], text: s[2]});

// name: invalidate
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
SET d.digest = null, d.complete = false;

// name: delete_sentences
UNWIND $ids AS id
MATCH (d:Document {id: id})-[:CONTAINS]->(s) USING INDEX SEEK d:Document(id)
WITH s LIMIT $limit
CALL (s) {
  MATCH (s)-[m:MENTIONS]->()
  WITH DISTINCT m.fact AS fact
  MATCH (subject)-[f:FACT {id: fact}]->(object) USING INDEX SEEK f:FACT(id)
  SET f.dirty = true, subject.dirty = true, object.dirty = true
}
CALL (s) { MATCH ()-[p:PREDICTED {sentence: s.id}]->() USING INDEX SEEK p:PREDICTED(sentence) DELETE p }
DETACH DELETE s
RETURN count(*);

// name: delete
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
DELETE d;
