// Bulk reads for the models. Collected columns come six times as fast as a record for each row.

// name: relations
MATCH (r:Relation)
RETURN collect([r.id, r.text, r.subject_type, r.object_type, COUNT { (r)<-[:MENTIONS]-() }]);

// name: mentions
UNWIND $ids AS id
MATCH (:Relation {id: id})<-[m:MENTIONS]-(s)
RETURN collect(m.fact) AS fact, collect(id) AS relation, collect(s.id) AS sentence, collect(m.wording) AS wording,
       collect(coalesce(m.start, -1)) AS start, collect(coalesce(m.end, -1)) AS end;

// name: facts
UNWIND $ids AS id
MATCH (s)-[f:FACT {relation_id: id}]->(o) USING INDEX f:FACT(relation_id)
RETURN collect(f.id) AS id, collect(s.id) AS subject, collect(o.id) AS object;

// name: sentence_texts
UNWIND $ids AS id
MATCH (s:Sentence {id: id})
RETURN collect([id, s.text]);

// name: entity_names
UNWIND $ids AS id
MATCH (e:Entity {id: id})
RETURN collect([id, e.name]);
