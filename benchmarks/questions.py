"""Answers and verdicts beside a peer's, one at a time and warm; and two-hop questions.

    python benchmarks/questions.py questions|claims|joins FOLDER HOME [COUNT]

FOLDER has `documents.jsonl.gz` and the labelled rows. Only documents that the scorer was not fitted on are asked about.
"""

import gzip
import json
import random
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from question_peers import CheckingPeer, ReadingPeer

from kgplatform import Platform
from kgplatform.answers.marking import Marks, mark, marks_of, matches
from kgplatform.answers.records import Gold
from kgplatform.runtime.ids import content_id


def records(path):
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))


def unfitted(path):
    rows = [row for row in records(path) if content_id(row["document"]) % 2]
    return random.Random(0).sample(rows, len(rows))


def side_by_side(systems, rows):
    """Each system's results and milliseconds. They take turns, so that the machine's state favours none."""
    results, times = defaultdict(list), defaultdict(list)
    for row in [rows[-1], *rows]:
        for name, system in systems.items():
            started = time.perf_counter()
            results[name].append(system(row))
            times[name].append(1000 * (time.perf_counter() - started))
    for name in systems:
        mean, (median, high) = np.mean(times[name][1:]), np.percentile(times[name][1:], [50, 95])
        yield name, results[name][1:], f"mean {mean:.0f} ms, median {median:.0f} ms, 95th percentile {high:.0f} ms"


def described(marks):
    return f"precision {marks.precision:.1%}, recall {marks.recall:.1%}, F1 {marks.f1:.1%}"


def questions(platform, folder, texts, count):
    def ours(*question):
        return [(row.answer, row.document) for row in platform.ask(*question).rows]

    rows, peer = unfitted(folder / "questions.jsonl.gz")[:count], ReadingPeer(texts)
    golds = [
        Gold(r["question"], (r["subject"], r["relation"], r["object"]), r["document"], r["answers"], r["ignore"])
        for r in rows
    ]
    systems = {"peer": lambda gold: peer(gold.english), "kgplatform": lambda gold: ours(gold.english)}
    for name, results, timing in side_by_side(systems, golds):
        each = zip(golds, results, strict=True)
        total = Marks.total(marks_of(gold, [mark(gold, *one, texts.get) for one in found]) for gold, found in each)
        print(f"{name}: {described(total)}; {timing}")


def claims(platform, folder, texts, count):
    rows, peer = unfitted(folder / "claims.jsonl.gz")[:count], CheckingPeer(texts)
    right = np.array([row["verdict"] for row in rows])
    systems = {"peer": lambda row: peer(row["claim"]), "kgplatform": lambda row: platform.check(row["claim"]).verdict}
    for name, results, timing in side_by_side(systems, rows):
        given = np.array(results)
        passed, decided = (given != "unknown")[right == "unknown"].mean(), given != "unknown"
        print(f"{name}: {(given == right).mean():.1%} right, {passed:.1%} of the uncovered get a verdict,", end=" ")
        print(f"{(given == right)[decided].mean():.1%} of {decided.sum()} verdicts right; {timing}")


def joins(platform, folder, _, count):
    """Two questions of a document, where the second is about the only answer of the first."""
    rows, marks = [row for row in unfitted(folder / "questions.jsonl.gz") if row["answers"]], []
    hops = [
        (first, second)
        for first in rows
        for second in rows
        if first is not second and first["document"] == second["document"] and len(first["answers"]) == 1
        if second["subject"] in first["answers"][0] and not any(first["subject"] in one for one in second["answers"])
    ]
    for first, second in hops[:count]:
        found = platform.join((first["subject"], first["relation"], "?x"), ("?x", second["relation"], "?y")).rows
        gold = Gold(None, None, None, second["answers"], second["ignore"])
        marked = [
            mark(gold, row.hops[1].answer, "", str) if matches(row.hops[0].answer, first["answers"][0]) else [-1]
            for row in found
            if all(hop.document == first["document"] for hop in row.hops)  # nobody labelled the others
        ]
        marks.append(marks_of(gold, marked))
    print(f"{len(marks)} joins: {described(Marks.total(marks))}")


if __name__ == "__main__":
    job, folder, home = sys.argv[1], *map(Path, sys.argv[2:4])
    with Platform(home) as platform:
        platform.ingest_text(path := folder / "documents.jsonl.gz")
        texts = {row["id"]: row["text"] for row in records(path)}
        jobs = {"questions": questions, "claims": claims, "joins": joins}
        jobs[job](platform, folder, texts, int(sys.argv[4]) if sys.argv[4:] else None)
