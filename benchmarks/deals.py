"""Who bought whom, in the leads of 100 Reuters articles about deals.

    python benchmarks/deals.py reuters21578.jsonl.gz [--ask]

`deals.csv` is model-labelled. For a completed deal it gives the offsets, in the lead, of a word of each party.
"""

import csv
import gzip
import json
import re
import sys
from pathlib import Path

from measure import scratch_platform

from kgplatform import Progress
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.extractor import Extractor

NAMES = """MATCH (:Document {id: $id})-->(s)-[n:NAMES]->(e {type: 'organization'})
WITH e.name AS name, min([s.position, n.start]) AS place RETURN name ORDER BY place"""
BUYING = ("buy", "acquire", "purchase", "take over", "buy out", "own", "merge with")

with gzip.open(sys.argv[1]) as lines:
    leads = {record["id"]: record["text"].split("\n\n")[0] for record in map(json.loads, lines)}
labels = list(csv.DictReader(Path(__file__).with_name("deals.csv").read_text().splitlines()))
extractor = Extractor(spacy_pipeline("en_core_web_sm", Progress()), read_lexicon(lexicon_file(Progress())))
found, wrong = [], []
for row, extraction in zip(labels, extractor.extract([leads[row["id"]] for row in labels]), strict=True):
    mentions = (mention for sentence in extraction.sentences for mention in sentence.mentions if mention.resolved)
    purchases = [m for m in mentions if m.relation.startswith(BUYING) and "stake in" not in m.relation]
    if row["label"] == "done":
        buyer, target = (leads[row["id"]][slice(*map(int, row[party].split(":")))] for party in ("buyer", "target"))
        found.append(any(buyer in m.subject.text and target in m.object.text for m in purchases))
    elif row["label"] != "none":
        wrong.append(
            any(not m.object.text.endswith(("share", "shares", "stake", "stock", "warrant")) for m in purchases)
        )
    if "-v" in sys.argv and (not found[-1] if row["label"] == "done" else purchases):
        print(row["label"], leads[row["id"]], [(m.subject.text, m.relation, m.object.text) for m in purchases])
print(f"Completed deals found with both parties: {sum(found)} of {len(found)}.")
print(f"Planned, denied or cancelled deals and minority stakes given as a purchase: {sum(wrong)} of {len(wrong)}.")

if "--ask" in sys.argv:
    with scratch_platform() as platform:
        platform.ingest_text([{"id": row["id"], "text": leads[row["id"]]} for row in labels])
        found, wrong = [], []
        for row in (row for row in labels if row["label"] != "none"):
            lead, scope = leads[row["id"]], {"where": {"id": row["id"]}}
            names = platform.query(NAMES, {"id": row["id"]})
            if row["label"] == "done":
                buyer, target = (lead[slice(*map(int, row[party].split(":")))] for party in ("buyer", "target"))
                asked = next((name["name"] for name in names if buyer in name["name"]), buyer)
                found.append(any(target in answer.answer for answer in platform.ask(asked, "own", "?", **scope).rows))
            else:
                given = [a for name in names[:2] for a in platform.ask(name["name"], "buy", "?", **scope).rows]
                wrong.append(any(not re.search(r"share|stake|stock|warrant|pct", answer.answer) for answer in given))
                print(*[lead, [answer[:5] for answer in given]] * (wrong[-1] and "-v" in sys.argv), end="")
        print(f"Completed deals that `ask BUYER own ?` finds: {sum(found)} of {len(found)}.")
        print(f"Other leads whose first two names get an answer to `NAME buy ?`: {sum(wrong)} of {len(wrong)}.")
