// Predicted links and the scores of facts, and the choice of what to augment.

// name: predictions
UNWIND $rows AS row
MATCH (s:Entity {id: row[0]}) USING INDEX SEEK s:Entity(id)
MATCH (o:Entity {id: row[1]}) USING INDEX SEEK o:Entity(id)
CREATE (s)-[:PREDICTED {
  relation: row[2], relation_id: row[3], score: row[4], mixture: row[5], nli: row[6],
  evidence: row[7], sentence: row[8], fact: row[9], probability: row[10], spans: row[11], run: $run
}]->(o);

// name: clear_pairs
UNWIND $pairs AS pair
MATCH (a:Entity {id: pair[0]}) USING INDEX SEEK a:Entity(id)
MATCH (b:Entity {id: pair[1]}) USING INDEX SEEK b:Entity(id)
MATCH (a)-[p:PREDICTED]-(b) WHERE p.run = $run
DELETE p;

// name: links
MATCH (s)-[p:PREDICTED {run: $run}]->(o) USING INDEX SEEK p:PREDICTED(run)
RETURN [collect(s.id), collect(o.id), collect(p.relation_id)];

// name: fact_scores
UNWIND $rows AS row
MATCH ()-[f:FACT {id: row[0]}]->() USING INDEX SEEK f:FACT(id)
SET f.score = row[1], f.run = $run;

// name: evidence
UNWIND $rows AS row
RETURN collect(coalesce(head(COLLECT {
  MATCH (s:Sentence {id: row[0]})-[m:MENTIONS]->(r) USING INDEX SEEK s:Sentence(id) WHERE m.fact = row[1]
  RETURN [s.text, m.subject, r.text, m.object, m.spans + [m.start, m.end]]
}), []));

// name: named_pairs
UNWIND $rows AS row
CALL (row) {
  MATCH (a)-[f:FACT {id: row[0]}]->(b) USING INDEX SEEK f:FACT(id) WHERE size(row) = 1 RETURN a, b
  UNION
  MATCH (a:Entity {id: row[0]}) USING INDEX SEEK a:Entity(id) MATCH (b:Entity {id: row[1]}) USING INDEX SEEK b:Entity(id) RETURN a, b
  UNION
  MATCH (a:Entity {name: row[0]}) MATCH (b:Entity {name: row[1]}) RETURN a, b
}
RETURN collect(DISTINCT [a.id, b.id]);
