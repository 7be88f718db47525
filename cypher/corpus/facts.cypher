// Facts. `dirty` marks one whose mentions have changed since it was counted.

// name: stored
CYPHER replan=skip
UNWIND $ids AS id
MATCH ()-[f:FACT {id: id}]->() USING INDEX SEEK f:FACT(id)
RETURN collect(id);

// name: mark
CYPHER replan=skip
UNWIND $ids AS id
MATCH ()-[f:FACT {id: id}]->() USING INDEX SEEK f:FACT(id) WHERE f.dirty IS NULL
SET f.dirty = true;

// name: create
CYPHER replan=skip
UNWIND $subjects AS subject
MATCH (s:Entity {id: subject[0]}) USING INDEX SEEK s:Entity(id)
UNWIND subject[1] AS row
MATCH (o:Entity {id: row[1]}) USING INDEX SEEK o:Entity(id)
CREATE (s)-[:FACT {id: row[0], relation: row[2], relation_id: row[3], mentions: row[4], date: row[5], confidence: row[6]}]->(o);

// name: marked
CYPHER replan=skip
MATCH ()-[f:FACT {dirty: true}]->() USING INDEX SEEK f:FACT(dirty) RETURN count(*);

// name: recount
// Copies of one sentence count once. A fact's date is its newest mention's, and its confidence its best one's.
// A mention with no confidence is certain.
CYPHER replan=skip
MATCH ()-[f:FACT {dirty: true}]->() USING INDEX SEEK f:FACT(dirty)
WITH f LIMIT $limit
CALL (f) {
  MATCH ()-[m:MENTIONS {fact: f.id}]->() USING INDEX SEEK m:MENTIONS(fact)
  RETURN count(DISTINCT m.wording) AS mentions, max(m.date) AS date,
         CASE WHEN count(m.confidence) = count(m) THEN max(m.confidence) END AS confidence
}
SET f.mentions = mentions, f.date = date, f.confidence = confidence, f.dirty = null
WITH collect(f) AS facts
FOREACH (f IN [f IN facts WHERE f.mentions = 0] | DELETE f)
RETURN size(facts);
