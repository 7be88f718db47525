// What sentences name. Like a mention, the edge keeps its spelling, so that it can be projected again.
// The commonest `kind`, 'name', is left out.

// name: create
CYPHER replan=skip
UNWIND $entities AS entity
MATCH (e:Entity {id: entity[0]}) USING INDEX SEEK e:Entity(id)
UNWIND entity[1] AS n
MATCH (s:Sentence {id: n[0]}) USING INDEX SEEK s:Sentence(id)
CREATE (s)-[:NAMES {start: n[1], end: n[2], name: n[3], type: n[4], kind: nullIf(n[5], 'name'), short: n[6]}]->(e);

// name: spelling
// The edges that spell a host entity in one of the given ways.
CYPHER replan=skip
UNWIND $hosts AS host
MATCH (e:Entity {id: host.id})<-[n:NAMES]-() USING INDEX SEEK e:Entity(id)
WHERE [n.name, n.type, coalesce(n.kind, 'name')] IN host.spellings
RETURN collect(id(n));

// name: take
// Deletes edges, and returns them.
UNWIND $places AS place
MATCH (s)-[n:NAMES]->() WHERE id(n) = place
WITH collect(n) AS edges, collect([s.id, [n.name, n.type, coalesce(n.kind, 'name')], [n.start, n.end], n.short]) AS taken
FOREACH (n IN edges | DELETE n)
RETURN taken;

// name: expansions
// The names that documents shorten to each key, with the family of any entity that has absorbed it.
CYPHER replan=skip
UNWIND $keys AS key
MATCH ()-[n:NAMES {short: key}]->(e) USING INDEX SEEK n:NAMES(short) WHERE n.type <> 'person' AND coalesce(n.kind, '') <> 'noun'
RETURN collect(DISTINCT [key, n.name, CASE WHEN key IN e.keys THEN e.family END]);
