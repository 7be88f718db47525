"""Rewrites public subsets of ConceptNet and PPDB into the official formats, which is what the loaders read.

    python benchmarks/public_knowledge.py DATA OUT

DATA holds `conceptnet/english_398k.tsv.gz` and the word pairs of `ppdb/`. OUT gets `conceptnet.csv.gz`, `ppdb.gz`, and
`conceptnet-3.4M.csv.gz`: the real rows, and as many more as the whole dump has in English.
"""

import json
import sys
from pathlib import Path

import numpy as np
from xopen import xopen

from kgplatform import Progress
from kgplatform.knowledge.records import relation_named
from kgplatform.loaders.lexicon import lexicon_file, read_lexicon

ROWS, CONCEPTS = 3_400_000, 1_300_000
DETAILS = json.dumps({"dataset": "/d/conceptnet/4/en", "license": "cc:by/4.0", "sources": [{}], "weight": 1.0})


def write_conceptnet(rows, path):
    """Sorted by edge, as the dump is."""
    with xopen(path, "wt") as file:
        for relation, head, tail in sorted(rows):
            ends = f"/r/{relation}", f"/c/en/{head}", f"/c/en/{tail}/n"
            file.write("\t".join([f"/a/[{'/,'.join(ends)}/]", *ends, DETAILS]) + "\n")


def ppdb_rule(pair, label=None):
    return " ||| ".join(["[X]", *pair, "Lexical=1", "0-0", *filter(None, [label])])


def grown(rows):
    """Tails are drawn as often as the real rows name them, which keeps the hubs. So are a quarter of the heads; the
    others are a long tail of WordNet's words, forms derived from them, and phrases of two real words."""
    random, lexicon = np.random.default_rng(0), read_lexicon(lexicon_file(Progress()))
    relations, heads, tails = (np.array(column, object) for column in zip(*rows, strict=True))
    words = np.array(sorted(w.replace(" ", "_") for w in {*lexicon.nouns, *lexicon.verbs, *lexicon.adjectives}), object)
    endings = np.array("s ed ing er ers ness less like ish ly".split(), object)
    half, more = CONCEPTS // 2, ROWS - len(rows)
    derived = random.choice(words, half) + random.choice(endings, half)
    rare = np.concatenate([words, derived, random.choice(words, half) + "_" + random.choice(tails, half)])
    starts = np.where(random.random(more) < 0.25, random.choice(heads, more), random.choice(rare, more))
    return [*rows, *zip(random.choice(relations, more), starts, random.choice(tails, more), strict=True)]


def main(data, out):
    with xopen(data / "conceptnet/english_398k.tsv.gz") as file:
        fields = (line.rstrip("\n").split("\t") for line in file)
        rows = [(relation_named(relation)[0], head, tail) for head, relation, tail, _ in fields]
    write_conceptnet(rows, out / "conceptnet.csv.gz")
    labels = {"synonyms.txt.gz": "Equivalence", "antonyms.txt.gz": "Exclusion", "lexical_pairs_210k.tsv.gz": None}
    with xopen(out / "ppdb.gz", "wt") as target:
        for name, label in labels.items():
            with xopen(data / "ppdb" / name) as file:
                for pair in filter(lambda pair: len(pair) == 2, map(str.split, file)):
                    target.write(ppdb_rule(pair, label) + "\n")
    write_conceptnet(grown(rows), out / "conceptnet-3.4M.csv.gz")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
