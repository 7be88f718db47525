"""Writing to Neo4j, beside the usual recipe, on the same generated mentions.

    python benchmarks/writing.py [MENTIONS]

The usual recipe is the pure-Python driver, MERGE, 1,000 rows a batch, string ids and Java's default collector. It gets
the same indexes and properties, and its rows are ready before its clock starts. Ours includes making its rows, merging
entities and recounting facts.
"""

import subprocess
import sys
import time
from collections import Counter

USUAL = sys.argv[2:] == ["usual"]
if USUAL:
    sys.modules["neo4j._rust"] = None

import numpy as np  # noqa: E402
from measure import scratch_platform  # noqa: E402

from kgplatform.corpus.ingest import BATCH_SENTENCES  # noqa: E402
from kgplatform.corpus.records import Argument, Document, Mention, Part, Sentence  # noqa: E402
from kgplatform.language.entities import Resolver  # noqa: E402
from kgplatform.store import documents, projection, server  # noqa: E402

SENTENCES_PER_DOCUMENT = 20
STATEMENTS = {
    "documents": "MERGE (d:Document {id: row.id}) SET d += row",
    "sentences": "MATCH (d:Document {id: row.document}) MERGE (s:Sentence {id: row.id}) "
    "SET s.position = row.position, s.text = row.text MERGE (d)-[:CONTAINS]->(s)",
    "entities": "MERGE (e:Entity {id: row.id}) SET e += row",
    "relations": "MERGE (r:Relation {id: row.id}) SET r += row",
    "mentions": "MATCH (s:Sentence {id: row.sentence}) MATCH (r:Relation {id: row.relation}) "
    "MERGE (s)-[m:MENTIONS {fact: row.properties.fact}]->(r) SET m += row.properties",
    "facts": "MATCH (s:Entity {id: row.subject}) MATCH (o:Entity {id: row.object}) "
    "MERGE (s)-[f:FACT {id: row.properties.id}]->(o) SET f += row.properties",
}


def generate(count, each=2):
    """Documents of sentences with so many mentions each. Entities and relations follow Zipf's law."""
    random, types = np.random.default_rng(0), ["person", "organization", "location", "thing"]

    def zipf(size, values):
        weights = 1 / np.arange(1, values + 1)
        return random.choice(values, size, p=weights / weights.sum()).tolist()

    def argument(i):
        text, kind = (f"Entity N{i}", "name") if i % 3 else (f"noun {i}", "noun")
        return Argument(text, types[i % 4], kind, (0, 12))

    columns = zip(zipf(count, count // 4), zipf(count, count // 20), zipf(count, count // 4), strict=True)
    mentions = [Mention(argument(s), f"relation{r}", argument(o), (13, 20)) for s, r, o in columns]
    sentences = [
        Sentence(f"Sentence {i}, " + "of some length " * 8, mentions[i : i + each]) for i in range(0, count, each)
    ]
    starts = range(0, len(sentences), SENTENCES_PER_DOCUMENT)
    return [
        Part(Document(f"d{i}", "", "A title"), "digest", 0, True, sentences[i : i + SENTENCES_PER_DOCUMENT])
        for i in starts
    ]


def ours(platform, parts):
    store, step = platform._context.store, BATCH_SENTENCES // SENTENCES_PER_DOCUMENT
    started = time.perf_counter()
    for start in range(0, len(parts), step):
        documents.write_parts(store, parts[start : start + step], Resolver())
    projection.settle(store)
    return time.perf_counter() - started


def usual(platform, parts):
    rows, counts = {name: {} for name in STATEMENTS}, Counter()
    for document, *_, sentences in parts:
        rows["documents"][document.id] = {"id": document.id, "title": document.title}
        for position, (text, mentions, _) in enumerate(sentences):
            sentence = f"{document.id}/{position}"
            rows["sentences"][sentence] = {"id": sentence, "document": document.id, "position": position, "text": text}
            for s, name, o, (start, end), _ in mentions:
                relation, types = f"{name}#{s.type}#{o.type}", {"subject_type": s.type, "object_type": o.type}
                fact = f"{s.text}|{relation}|{o.text}"
                counts[fact] += 1
                for e in (s, o):
                    rows["entities"][e.text] = {
                        "id": e.text,
                        "name": e.text,
                        "type": e.type,
                        "family": e.text,
                        "keys": [e.text],
                    }
                rows["relations"][relation] = {"id": relation, "text": name, "base": name, **types}
                about = {
                    "fact": fact,
                    "wording": sentence,
                    "start": start,
                    "end": end,
                    "spans": [*s.span, *o.span],
                    **types,
                }
                about |= {"subject": s.text, "object": o.text, "subject_kind": s.kind, "object_kind": o.kind}
                rows["mentions"][sentence, fact] = {"sentence": sentence, "relation": relation, "properties": about}
                about = {"id": fact, "relation": name, "relation_id": relation, "mentions": counts[fact]}
                rows["facts"][fact] = {"subject": s.text, "object": o.text, "properties": about}
    started = time.perf_counter()
    for name, statement in STATEMENTS.items():
        values = list(rows[name].values())
        for start in range(0, len(values), 1000):
            list(
                platform._context.store.query(
                    f"UNWIND $rows AS row {statement}", {"rows": values[start : start + 1000]}, write=True
                )
            )
    return time.perf_counter() - started


def main(count):
    if USUAL:
        server.JAVA_OPTIONS.remove("-XX:+UseParallelGC")
    with scratch_platform() as platform:
        platform.start()
        seconds = (usual if USUAL else ours)(platform, generate(count))
        print("usual" if USUAL else "ours", platform.status().counts, f"{seconds:.1f} s", file=sys.stderr)
    if USUAL:
        print(seconds)
    else:
        other = float(subprocess.check_output([sys.executable, __file__, str(count), "usual"]))
        print(
            f"{count:,} mentions: ours {seconds:.1f} s, the usual recipe {other:.1f} s; {other / seconds:.2f}x as fast"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300_000)
