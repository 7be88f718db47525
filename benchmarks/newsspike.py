"""A generated set of NewsSpike's size, from files to stored ENTAILS edges.

    python benchmarks/newsspike.py generate REAL_HOME FOLDER [SHARE]
    python benchmarks/newsspike.py run FOLDER HOME

The set has 8.5M mentions of 304,000 relations in 346 type pairs, or SHARE of the first two. The relation texts, and the
skew of relations, type pairs, entities and pair sizes, are those of the mentions that REAL_HOME learns from. Which
relations share a pair is random, and so are the mention vectors, which stand in for hours of encoding. The edges
therefore mean nothing. All else is `kgp ingest triples` and `kgp graphs build` with their defaults.
"""

import sys
from collections import Counter
from itertools import combinations_with_replacement
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
from measure import KGP, cost_of, report

from kgplatform import Platform

MENTIONS, RELATIONS, TYPE_PAIRS, TYPES, ENTITIES_OF_A_TYPE = 8_500_000, 304_000, 346, 26, 200_000
TOPICS, ROWS_OF_A_FILE = 500, 1_000_000
random = np.random.default_rng(0)


def skew(counts, size):
    """So many probabilities: the real counts, commonest first, and then on by Zipf's law."""
    counts = np.sort(counts)[::-1][:size]
    weights = np.concatenate([counts, counts[-1] * len(counts) / np.arange(len(counts) + 1, size + 1)])
    return weights / weights.sum()


def real_skews(home):
    from kgplatform.links.settings import LinkSettings
    from kgplatform.links.training import learnable
    from kgplatform.models.links.labels import type_pair

    with Platform(home) as platform:
        corpus = platform._context.corpus()
    dataset = learnable(corpus, LinkSettings())
    used = dataset.rich[dataset.row] & ~dataset.mirrored
    mentions, texts = dataset.mention[used], Counter()
    for id_, count in zip(*np.unique(corpus.relation, return_counts=True), strict=True):
        texts[corpus.relations[id_].text] += count
    columns = (corpus.relation[mentions], [corpus.subject[mentions], corpus.object[mentions]])
    counts = [np.unique(column, return_counts=True)[1] for column in (*columns, dataset.pair[dataset.row[used]])]
    return texts, Counter(map(type_pair, dataset.labels.relations)), *counts


def generate(home, folder, share=1.0):
    texts, real_pairs, of_relations, of_entities, pair_sizes = real_skews(home)
    types = sorted({type_ for pair in real_pairs for type_ in pair})
    types += [f"type{i}" for i in range(TYPES - len(types))]
    type_pairs = sorted(combinations_with_replacement(sorted(types), 2), key=lambda pair: -real_pairs[pair])[
        :TYPE_PAIRS
    ]
    relations = int(RELATIONS * share)
    graph = random.choice(TYPE_PAIRS, relations, p=skew([*real_pairs.values()], TYPE_PAIRS))
    graph[-2 * TYPE_PAIRS :] = np.arange(2 * TYPE_PAIRS) % TYPE_PAIRS
    uses = 4 + random.multinomial(int(MENTIONS * share) - 4 * relations, skew(of_relations, relations))
    wordings, frequency = np.array([*texts], object), np.log([*texts.values()])
    entities, tables = skew(of_entities, int(ENTITIES_OF_A_TYPE * share)), []
    for number, pair in enumerate(type_pairs):
        counts = uses[graph == number]
        words = wordings[np.argsort(-frequency - random.gumbel(size=len(wordings)))[: len(counts)]]
        relation = np.repeat(np.arange(len(counts)), counts)
        topic = np.where(random.random(len(relation)) < 0.5, relation, random.integers(TOPICS, size=len(relation)))
        relation = relation[np.argsort(topic % TOPICS + random.random(len(relation)))]
        sizes = random.choice(pair_sizes, len(relation) // 2 + 1)
        pair_of = np.cumsum(sizes).searchsorted(np.arange(len(relation)), "right")
        ends = random.choice(len(entities), (2, pair_of[-1] + 1), p=entities)[:, pair_of]
        ends += len(entities) * np.array([[types.index(type_)] for type_ in pair])
        tables.append((*np.where(relation % 2, ends[::-1], ends), words[relation]))
    subject, object_, relation = map(np.concatenate, zip(*tables, strict=True))
    folder.mkdir(parents=True)
    for number, rows in enumerate(
        np.split(random.permutation(len(subject)), range(0, len(subject), ROWS_OF_A_FILE)[1:])
    ):
        table = pd.DataFrame({"relation": relation[rows]})
        for name, entity in (("subject", subject[rows]), ("object", object_[rows])):
            table[name] = "Entity N" + pd.Series(entity).astype(str)
            table[f"{name}_type"] = np.array(types)[entity // len(entities)]
        filler = ", officials said on Monday, according to a statement that is numbered " + pd.Series(rows).astype(str)
        table["sentence"] = table.subject + " " + table.relation + " " + table.object + filler
        table.to_parquet(folder / f"part-{number}.parquet")
    print(
        f"{len(subject):,} mentions. The largest type pair has {np.bincount(graph).max():,} of {relations:,} relations"
    )


def graphs(home):
    from kgplatform.cli.main import kgp
    from kgplatform.models.links.encoder import Encoder

    def generated(encoder, contexts):
        centres = np.random.default_rng(0).standard_normal((4096, encoder.width), np.float32)
        centre = [crc32(text[start:end].encode()) % len(centres) for text, start, end in contexts]
        return (0.3 * (centres[centre] + random.standard_normal((len(centre), encoder.width), np.float32))).astype("f2")

    Encoder.mentions = generated
    kgp(["--home", home, "graphs", "build"])


def run(folder, home):
    seconds, samples = 0, []
    for name, command in (
        ("ingest triples", [*KGP, "--home", home, "ingest", "triples", folder]),
        ("graphs build, training included", [sys.executable, __file__, "graphs", home]),
    ):
        cost = cost_of(command, home)
        print(cost.output)
        report(name, cost.seconds, cost.samples)
        seconds, samples = seconds + cost.seconds, samples + cost.samples
    report("all", seconds, samples)


if __name__ == "__main__":
    task, *given = sys.argv[1:]
    if task == "generate":
        generate(given[0], Path(given[1]), *map(float, given[2:]))
    elif task == "run":
        run(given[0], Path(given[1]).resolve())
    else:
        graphs(*given)
