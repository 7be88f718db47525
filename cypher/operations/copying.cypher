// Copying a whole database into an empty one. A page is a range of the server's own ids, as in corpus.cypher.

// name: extent
CALL () { MATCH (n) RETURN count(n) AS nodes, coalesce(max(id(n)), -1) AS last_node }
CALL () { MATCH ()-[e]->() RETURN count(e) AS edges, coalesce(max(id(e)), -1) AS last_edge }
RETURN nodes, edges, last_node, last_edge;

// name: nodes
UNWIND range($low, $high - 1) AS place
MATCH (n) WHERE id(n) = place
RETURN collect([place, labels(n), properties(n)]);

// name: edges
UNWIND range($low, $high - 1) AS place
MATCH (a)-[e]->(b) WHERE id(e) = place
RETURN collect([id(a), id(b), type(e), properties(e)]);

// name: create_nodes
UNWIND $rows AS row
CREATE (n:$all(row[1])) SET n = row[2]
RETURN collect([row[0], id(n)]);

// name: create_edges
UNWIND $rows AS row
MATCH (a) WHERE id(a) = row[0]
MATCH (b) WHERE id(b) = row[1]
CREATE (a)-[e:$(row[2])]->(b) SET e = row[3];

// name: constraints
SHOW CONSTRAINTS YIELD createStatement RETURN collect(createStatement);

// name: indexes
SHOW INDEXES YIELD createStatement, owningConstraint, type WHERE owningConstraint IS NULL AND type <> 'LOOKUP'
RETURN collect(createStatement);
