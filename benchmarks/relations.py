"""`predict --relation` scored as pairs, on documents that the scorer was not fitted on.

    python benchmarks/relations.py FOLDER DOCUMENTS [--every] [RELATION...]

With --every, it is also run with no choice of passages: every entity of every document is asked about.
"""

import shutil
import sys
import time
from collections import defaultdict
from pathlib import Path

from measure import scratch_platform
from questions import described, records, unfitted

from kgplatform.answers.marking import Marks, matches
from kgplatform.language.phrases import normal_form

PAIRS = """MATCH (a)-[p:PREDICTED {run: $run}]->(b) MATCH (d)-[:CONTAINS]->(s:Sentence {id: p.sentence})
RETURN d.id, [a.name] + [(d)-->()-[n:NAMES]->(a) | n.name], [b.name] + [(d)-->()-[n:NAMES]->(b) | n.name]"""


def scored(platform, relation, rows, **settings):
    shutil.rmtree(platform.home / "cache", ignore_errors=True)
    started = time.perf_counter()
    run = platform.predict(relation=relation, **settings)
    seconds, labelled = time.perf_counter() - started, defaultdict(list)
    for row in (row for row in rows if row["relation"] == relation):
        labelled[row["document"]] += [([row["subject"]], answer) for answer in row["answers"]]
    step, right, wrong = -1 if normal_form(relation, platform._context.lexicon)[1] else 1, set(), 0
    for document, *ends in (row.values() for row in platform.query(PAIRS, {"run": run.id})):
        found = {
            (document, i)
            for i, pair in enumerate(labelled[document])
            if all(
                any(matches(name, spellings) for name in end) for end, spellings in zip(ends[::step], pair, strict=True)
            )
        }
        right, wrong = right | found, wrong + (not found)
    marks = Marks(len(right), wrong, sum(map(len, labelled.values())))
    print(
        f"{relation}: {described(marks)}; read {run.metrics['read']} of {run.metrics['candidates']} in {seconds:.0f} s",
        flush=True,
    )
    return marks, seconds


def main(folder, count, *given):
    rows = unfitted(Path(folder) / "questions.jsonl.gz")
    chosen = list(dict.fromkeys(row["document"] for row in rows))[: int(count)]
    rows = [row for row in rows if row["document"] in chosen]
    relations = [one for one in given if one != "--every"] or sorted({row["relation"] for row in rows})
    with scratch_platform() as platform:
        platform.ingest_text([row for row in records(Path(folder) / "documents.jsonl.gz") if row["id"] in chosen])
        platform.ask("Who is there?")
        for name, settings in [("chosen", {}), *[("every", {"least_yield": 0.0})] * ("--every" in given)]:
            marks, seconds = zip(*(scored(platform, relation, rows, **settings) for relation in relations), strict=True)
            print(f"All, {name}: {described(Marks.total(marks))}; {sum(seconds):.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
