// Facts. `dirty` marks one whose mentions have changed since it was counted.

// name: mark
UNWIND $ids AS id
MATCH ()-[f:FACT {id: id}]->()
SET f.dirty = true
RETURN collect(id);

// name: create
UNWIND $rows AS row
MATCH (s:Entity {id: row[1]})
MATCH (o:Entity {id: row[2]})
CREATE (s)-[:FACT {id: row[0], relation: row[3], relation_id: row[4], mentions: row[5], date: row[6]}]->(o);

// name: recount
// Copies of one sentence count once. A fact's date is its newest mention's.
MATCH ()-[f:FACT {dirty: true}]->()
WITH f LIMIT $limit
CALL (f) {
  MATCH ()-[m:MENTIONS {fact: f.id}]->()
  RETURN count(DISTINCT m.wording) AS mentions, max(m.date) AS date
}
SET f.mentions = mentions, f.date = date, f.dirty = null
WITH collect(f) AS facts
FOREACH (f IN [f IN facts WHERE f.mentions = 0] | DELETE f)
RETURN size(facts);
