// ENTAILS edges, and what is read to judge them.

// name: create
UNWIND $rows AS row
MATCH (p:Relation {id: row[0]}) USING INDEX SEEK p:Relation(id)
MATCH (q:Relation {id: row[1]}) USING INDEX SEEK q:Relation(id)
CREATE (p)-[:ENTAILS {
  reversed: row[2], score: row[3], local: row[4], nli: row[5], global: row[6], method: $method, run: $run
}]->(q);

// name: of_run
MATCH (p)-[e:ENTAILS {run: $run}]->(q) USING INDEX SEEK e:ENTAILS(run)
RETURN collect([p.id, q.id, e.reversed, e.score]);

// name: onward
UNWIND $ids AS id
MATCH (p:Relation {id: id})-[e:ENTAILS]->(q) USING INDEX SEEK p:Relation(id) WHERE e.run = $run AND e.score >= $least
RETURN collect([p.id, q.id, e.reversed, e.score]);

// name: backward
UNWIND $ids AS id
MATCH (q:Relation {id: id})<-[e:ENTAILS]-(p) USING INDEX SEEK q:Relation(id) WHERE e.run = $run AND e.score >= $least
RETURN collect([p.id, q.id, e.reversed, e.score]);

// name: with_edges
MATCH (r:Relation) WHERE r.text IN $texts AND any(run IN [(r)-[e:ENTAILS]-() | e.run] WHERE run = $run)
WITH r ORDER BY COUNT { (r)<-[:MENTIONS]-() } DESC, r.id
RETURN collect([r.id, r.text, r.subject_type, r.object_type]);

// name: relations
UNWIND $ids AS id
MATCH (r:Relation {id: id}) USING INDEX SEEK r:Relation(id)
RETURN collect([r.id, r.text, r.subject_type, r.object_type]);

// name: import
UNWIND $rows AS row
MERGE (r:Relation {id: row[0]})
ON CREATE SET r.text = row[1], r.subject_type = row[2], r.object_type = row[3], r.marker = nullIf(row[4], ''),
              r.base = row[5]
SET r.imported = true;

// name: examples
UNWIND $ids AS id
CALL (id) {
  MATCH (s)-[f:FACT {relation_id: id}]->(o) USING INDEX SEEK f:FACT(relation_id)
  RETURN s, o ORDER BY f.mentions DESC, f.id LIMIT 1
}
RETURN collect([id, s.name, o.name]);

// name: entity_types
UNWIND $names AS name
MATCH (e:Entity {name: toString(name)}) USING INDEX SEEK e:Entity(name)
WITH name, min(e.type) AS type
RETURN collect([name, type]);
