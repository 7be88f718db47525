// Entities, and the user's aliases. `dirty` marks an entity whose family has to be resolved again.

// name: by_id
CYPHER replan=skip
UNWIND $ids AS id
MATCH (e:Entity {id: id}) USING INDEX SEEK e:Entity(id)
RETURN collect([e.id, e.name, e.type]);

// name: create
CYPHER replan=skip
UNWIND $rows AS row
CREATE (:Entity {id: row.id, name: row.name, type: row.type, keys: row.keys, family: row.family, dirty: row.dirty});

// name: update
CYPHER replan=skip
UNWIND $rows AS row
MERGE (e:Entity {id: row.id})
SET e += row;

// name: delete
CYPHER replan=skip
UNWIND $ids AS id
MATCH (e:Entity {id: id}) USING INDEX SEEK e:Entity(id)
DETACH DELETE e;

// name: mark
CYPHER replan=skip
UNWIND $ids AS id
MATCH (e:Entity {id: id}) USING INDEX SEEK e:Entity(id) WHERE e.dirty IS NULL
SET e.dirty = true;

// name: mark_families
UNWIND $families AS family
MATCH (e:Entity {family: family}) USING INDEX SEEK e:Entity(family)
SET e.dirty = true;

// name: unmark_families
CYPHER replan=skip
UNWIND $families AS family
MATCH (e:Entity {family: family}) USING INDEX SEEK e:Entity(family) WHERE e.dirty
REMOVE e.dirty
RETURN count(*);

// name: marked
CYPHER replan=skip
MATCH (e:Entity {dirty: true}) USING INDEX SEEK e:Entity(dirty) RETURN count(*);

// name: marked_families
CYPHER replan=skip
MATCH (e:Entity {dirty: true}) USING INDEX SEEK e:Entity(dirty)
WITH e LIMIT $limit
RETURN collect(DISTINCT e.family);

// name: spellings
// Each entity of the families, with how often it is spelled and typed in each way, and under which type the mentions
// hang. A marked one comes with its short forms.
CYPHER replan=skip
UNWIND $families AS family
MATCH (e:Entity {family: family}) USING INDEX SEEK e:Entity(family)
CALL (e) {
  CALL (e) {
    MATCH (e)-[f:FACT]->() WITH f.id AS fact MATCH ()-[m:MENTIONS {fact: fact}]->(r) USING INDEX SEEK m:MENTIONS(fact)
    RETURN m.subject AS text, m.subject_type AS type, m.subject_kind AS kind, r.subject_type AS hung
    UNION ALL
    MATCH (e)<-[f:FACT]-() WITH f.id AS fact MATCH ()-[m:MENTIONS {fact: fact}]->(r) USING INDEX SEEK m:MENTIONS(fact)
    RETURN m.object AS text, m.object_type AS type, m.object_kind AS kind, r.object_type AS hung
  }
  WITH text, type, kind, hung, count(*) AS count
  RETURN collect([text, type, kind, hung, count]) AS spellings
}
CALL (e) {
  MATCH (e)<-[n:NAMES]-()
  WITH n.name AS text, n.type AS type, coalesce(n.kind, 'name') AS kind, count(*) AS count, collect(DISTINCT n.short) AS shorts
  RETURN collect([text, type, kind, null, count]) AS names,
         collect(CASE WHEN e.dirty AND type <> 'person' AND shorts <> [] THEN [text, shorts] END) AS shorts
}
RETURN collect([e.id, e.name, e.type, e.keys, spellings + names, shorts]);

// name: families
CYPHER replan=skip
UNWIND $ids AS id
MATCH (e:Entity {id: id}) USING INDEX SEEK e:Entity(id)
RETURN collect(DISTINCT e.family);

// name: corrected
// What the resolver follows: the aliases; and the merges and splits, oldest first.
RETURN [
  COLLECT { MATCH (a:Alias) RETURN [a.name, a.alias, a.type] ORDER BY a.name, a.alias },
  COLLECT { MATCH (c:Correction {action: 'merge'}) RETURN [c.subject, c.object] ORDER BY c.number },
  COLLECT { MATCH (c:Correction {action: 'split'}) RETURN c.subject }
];

// name: set_aliases
CALL () { MATCH (a:Alias) DELETE a }
UNWIND $rows AS row
CREATE (:Alias {name: row.name, alias: row.alias, type: row.type});
