// Concepts, the RELATED edges between them, and WordNet's senses of nouns.

// name: concepts
UNWIND $texts AS text
MERGE (c:Concept {text: text})
RETURN collect(elementId(c));

// name: claim
// Whether this is the first load of a source, so that none of its edges can be stored yet.
MATCH (s:Store {product: 'kgplatform'})
WITH s, coalesce(s.sources, []) AS loaded
SET s.sources = [source IN loaded WHERE source <> $source] + $source
RETURN NOT $source IN loaded;

// name: relate
// A row is [head, tail, kind, weight]. The ends index $concepts, which are element ids, and the kind indexes $kinds,
// which are [source, relation, polarity]. The rows of $new are known not to be stored.
CALL () {
  UNWIND $concepts AS id
  OPTIONAL MATCH (c) WHERE elementId(c) = id
  RETURN collect([c]) AS concepts
}
CALL (concepts) {
  UNWIND $new AS row
  WITH concepts[row[0]][0] AS head, concepts[row[1]][0] AS tail, $kinds[row[2]] AS kind, row[3] AS weight
  CREATE (head)-[:RELATED {source: kind[0], relation: kind[1], polarity: kind[2], weight: weight}]->(tail)
}
CALL (concepts) {
  UNWIND $others AS row
  WITH concepts[row[0]][0] AS head, concepts[row[1]][0] AS tail, $kinds[row[2]] AS kind, row[3] AS weight
  MERGE (head)-[e:RELATED {source: kind[0], relation: kind[1]}]->(tail)
  SET e.polarity = kind[2], e.weight = CASE WHEN e.weight > weight THEN e.weight ELSE weight END
};

// name: unrelate
UNWIND $rows AS row
MATCH (head:Concept {text: row[0]})-[e:RELATED]->(tail:Concept {text: row[2]})
USING INDEX SEEK head:Concept(text)
WHERE e.source = $source AND e.relation = row[1]
DELETE e
WITH collect(DISTINCT head) + collect(DISTINCT tail) AS ends, count(DISTINCT e) AS removed
CALL (ends) { UNWIND ends AS c WITH DISTINCT c WHERE NOT EXISTS { (c)--() } DELETE c }
RETURN removed;

// name: senses
UNWIND $ids AS id
MERGE (:Sense {id: id});

// name: kinds
UNWIND $rows AS row
MATCH (s:Sense {id: row[0]}) USING INDEX SEEK s:Sense(id)
MATCH (parent:Sense {id: row[1]}) USING INDEX SEEK parent:Sense(id)
MERGE (s)-[:KIND_OF]->(parent);

// name: meanings
UNWIND $rows AS row
MATCH (c:Concept {text: row[0]}) USING INDEX SEEK c:Concept(text)
MATCH (s:Sense {id: row[1]}) USING INDEX SEEK s:Sense(id)
MERGE (c)-[m:MEANS]->(s)
SET m.share = row[2];

// name: sources
MATCH (s:Store {product: 'kgplatform'}) RETURN coalesce(s.sources, []);

// name: size
RETURN COUNT { (:Concept) } AS concepts, COUNT { ()-[:RELATED]->() } AS related;

// name: texts
MATCH (c:Concept) USING INDEX SEEK c:Concept(text) WHERE c.text > $after
WITH c.text AS text ORDER BY text LIMIT $limit
RETURN collect(text);

// name: facts_of
UNWIND $texts AS text
MATCH (head:Concept {text: text})-[e:RELATED]->(tail) USING INDEX SEEK head:Concept(text)
RETURN collect([text, e.relation, tail.text, coalesce(e.source, 'user'),
                coalesce(e.polarity, 'pos'), coalesce(e.weight, 1.0)]);

// name: siblings
// For each word, another whose usual sense has the same parent.
UNWIND $texts AS text
MATCH (c:Concept {text: text}) USING INDEX SEEK c:Concept(text)
CALL (c) {
  MATCH (c)-[m:MEANS]->(s)-[:KIND_OF]->()<-[:KIND_OF]-(t)<-[n:MEANS]-(other)
  WHERE m.share >= $share AND n.share >= $share AND s <> t AND other.text > c.text
  RETURN min(other.text) AS sibling
}
WITH text, sibling WHERE sibling IS NOT NULL
RETURN collect([text, sibling]);

// name: score
UNWIND $rows AS row
MATCH (head:Concept {text: row[0]}) USING INDEX SEEK head:Concept(text)
MATCH (tail:Concept {text: row[1]}) USING INDEX SEEK tail:Concept(text)
MATCH (head)-[e:RELATED]->(tail)
SET e.score = row[2], e.run = $run;
