"""How many of the 1,000 commonest relations have a default edge to another base, and 100 of those edges to label.

python benchmarks/edges.py HOME [SEED]
"""

import random
import sys

from kgplatform import Platform

EDGES = """
MATCH (run:Run {kind: 'graphs', current: true}) WITH run ORDER BY run.finished DESC LIMIT 1
MATCH (p:Relation) WITH run, p ORDER BY COUNT { (p)<-[:MENTIONS]-() } DESC, p.id LIMIT 1000
RETURN p.text AS text, p.subject_type AS x, p.object_type AS y, COLLECT {
  MATCH (p)-[e:ENTAILS]->(q) WHERE e.run = run.id AND q.base <> p.base RETURN [q.text, e.reversed] ORDER BY q.id
} AS edges
"""

with Platform(sys.argv[1]) as platform:
    relations = platform.query(EDGES)
edges = [(relation, *edge) for relation in relations for edge in relation["edges"]]
print(f"{sum(bool(relation['edges']) for relation in relations)} relations have {len(edges):,} edges")
for relation, text, turned in random.Random(int(sys.argv[2]) if sys.argv[2:] else 0).sample(edges, 100):
    print("{x} {text} {y}".format_map(relation), "->", f"Y {text} X" if turned else f"X {text} Y")
