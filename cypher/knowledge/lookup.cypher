// What the store knows of the words of a batch of sentences.

// name: concepts
UNWIND $rows AS text
MATCH (c:Concept {text: text}) USING INDEX SEEK c:Concept(text)
RETURN collect(text);

// name: phrases
UNWIND $rows AS start
MATCH (c:Concept) USING INDEX SEEK c:Concept(text) WHERE c.text STARTS WITH start
RETURN collect(c.text);

// name: facts
// $rows are [a concept, those that it shares a pair of sentences with]. The latter are one string with tabs between,
// which is several times quicker to send than a list.
UNWIND $rows AS row
WITH row[0] AS text, split(row[1], '\t') AS partners
MATCH (head:Concept {text: text}) USING INDEX SEEK head:Concept(text)
MATCH (head)-[e:RELATED]->(tail) WHERE tail.text IN partners
RETURN collect([text, e.relation, tail.text, coalesce(e.source, 'user'),
                coalesce(e.polarity, 'pos'), coalesce(e.weight, 1.0)]);

// name: taught
UNWIND $texts AS text
MATCH (c:Concept {text: text})-[e:RELATED]-(other) USING INDEX SEEK c:Concept(text)
WHERE e.source = 'user' AND (e.relation = 'Synonym' OR (e.relation IN ['IsA', 'InstanceOf'] AND startNode(e) = c))
RETURN collect([text, e.relation, other.text]);

// name: taught_around
UNWIND $texts AS text
MATCH (c:Concept {text: text})-[e:RELATED]-() USING INDEX SEEK c:Concept(text)
WHERE e.source = 'user' AND e.relation IN ['Synonym', 'IsA', 'InstanceOf']
RETURN collect([startNode(e).text, e.relation, endNode(e).text]);

// name: senses
UNWIND $rows AS text
MATCH (c:Concept {text: text})-[m:MEANS]->(s) USING INDEX SEEK c:Concept(text)
RETURN collect([text, s.id, m.share]);

// name: parents
UNWIND $ids AS id
MATCH (s:Sense {id: id})-[:KIND_OF]->(parent) USING INDEX SEEK s:Sense(id)
RETURN collect([id, parent.id]);

// name: relations
UNWIND $words AS word
MATCH (r:Relation) USING INDEX SEEK r:Relation(text) WHERE r.text STARTS WITH word
WITH DISTINCT r.text AS text, word WHERE text = word OR text STARTS WITH word + ' '
RETURN collect(text);

// name: entailments
UNWIND $rows AS row
MATCH (p:Relation {text: row[0]})-[e:ENTAILS]->(q) USING INDEX SEEK p:Relation(text)
WHERE e.run = $run AND e.score >= $least AND q.text IN split(row[1], '\t')
WITH row[0] AS premise, q.text AS hypothesis, e.reversed AS reversed, max(e.score) AS score
RETURN collect([premise, hypothesis, reversed, score]);
