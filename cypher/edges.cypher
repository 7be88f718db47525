// Derived edges and scores, and the choice of what to augment.

// name: entailments
UNWIND $rows AS row
MATCH (p:Relation {id: row[0]})
MATCH (q:Relation {id: row[1]})
CREATE (p)-[:ENTAILS {reversed: row[2], score: row[3], local: row[4], nli: row[5], method: $method, run: $run}]->(q)
RETURN count(*);

// name: of_graph
MATCH (p)-[e:ENTAILS {run: $run}]->(q) USING INDEX e:ENTAILS(run)
RETURN collect([p.id, q.id, e.reversed, e.score]);

// name: predictions
UNWIND $rows AS row
MATCH (s:Entity {id: row[0]})
MATCH (o:Entity {id: row[1]})
CREATE (s)-[:PREDICTED {
  relation: row[2], relation_id: row[3], score: row[4], mixture: row[5], nli: row[6],
  evidence: row[7], sentence: row[8], fact: row[9], run: $run
}]->(o);

// name: clear_pairs
UNWIND $pairs AS pair
MATCH (a:Entity {id: pair[0]})
MATCH (b:Entity {id: pair[1]})
MATCH (a)-[p:PREDICTED]-(b) WHERE p.run = $run
DELETE p;

// name: fact_scores
UNWIND $rows AS row
MATCH ()-[f:FACT {id: row[0]}]->() USING INDEX f:FACT(id)
SET f.score = row[1], f.run = $run;

// name: evidence
UNWIND $rows AS row
RETURN collect(coalesce(head(COLLECT {
  MATCH (s:Sentence {id: row[0]})-[m:MENTIONS]->(r) WHERE m.fact = row[1]
  RETURN [s.text, m.subject, r.text, m.object, m.spans + [m.start, m.end]]
}), []));

// name: examples
UNWIND $ids AS id
CALL (id) {
  MATCH (s)-[f:FACT {relation_id: id}]->(o) USING INDEX f:FACT(relation_id)
  RETURN s, o ORDER BY f.mentions DESC, f.id LIMIT 1
}
RETURN collect([id, s.name, o.name]);

// name: all_pairs
MATCH (a)-[:FACT]->(b)
RETURN collect(a.id) AS subjects, collect(b.id) AS objects;

// name: named_pairs
UNWIND $rows AS row
CALL (row) {
  MATCH (a)-[f:FACT {id: row[0]}]->(b) USING INDEX f:FACT(id) WHERE size(row) = 1 RETURN a, b
  UNION
  MATCH (a:Entity {id: row[0]}) MATCH (b:Entity {id: row[1]}) RETURN a, b
  UNION
  MATCH (a:Entity {name: row[0]}) MATCH (b:Entity {name: row[1]}) RETURN a, b
}
RETURN collect(DISTINCT [a.id, b.id]);
