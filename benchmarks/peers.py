"""The peers and baselines of `suite.py`. Each takes a platform and the inputs, and returns its seconds.

A peer has our model, all the cores, and the same input and work. One that would take many minutes is timed on a sample
and extrapolated, and one that writes to the store takes its rows out again.
"""

import csv
import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from functools import cache, wraps

import fine_tuning
import graphs
import numpy as np
import pandas as pd
import writing
from loky import cpu_count

from kgplatform import Progress
from kgplatform.knowledge.train_knowledge import sample_facts
from kgplatform.links.settings import link_settings
from kgplatform.links.training import learnable
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.corpus.prose import paragraphs
from kgplatform.models.devices import has_bf16
from kgplatform.models.links.dataset import DEV, TRAIN
from kgplatform.runtime.settings import CAREFUL_NLI, DEFAULT_NLI
from kgplatform.runtime.streams import batches


def timed(work):
    @wraps(work)
    def seconds(*arguments):
        started = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - started

    return seconds


MERGE_ROWS = """
UNWIND $rows AS row
MERGE (head:Concept {text: row[0]}) MERGE (tail:Concept {text: row[2]})
MERGE (head)-[e:RELATED {source: 'conceptnet', relation: row[1]}]->(tail) SET e.weight = row[3]
"""
SPACY = """
import sys
sys.modules["torch"] = None
import spacy
from thinc.api import NumpyOps, set_current_ops
set_current_ops(NumpyOps(use_blis=False))
nlp = spacy.load(sys.argv[1], exclude=["attribute_ruler", "lemmatizer", "senter"])
for _ in nlp.pipe(open(sys.argv[2]).read().splitlines(), batch_size=48):
    pass
"""


def spacy_pipe(_, path):
    """The parse alone, set up as ours is: our paragraphs and components, in a one-thread process for each core."""
    texts = (json.loads(line)["text"] for line in path.read_text().splitlines())
    prose, cores = sorted({part for text in texts for part in paragraphs(text, Counter())}, key=len), cpu_count()
    shares = [path.with_suffix(f".{core}") for core in range(cores)]
    for core, share in enumerate(shares):
        share.write_text("\n".join(prose[core::cores]))
    command = [sys.executable, "-c", SPACY, spacy_pipeline("en_core_web_sm", Progress())]
    one_thread = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    started = time.perf_counter()
    failures = [process.wait() for process in [subprocess.Popen([*command, share], env=one_thread) for share in shares]]
    assert not any(failures)
    return time.perf_counter() - started


def merge_recipe(platform, inputs):
    seconds = timed(pd.read_csv)(inputs.triples) + writing.usual(platform, inputs.parts)
    platform.query(
        "MATCH (n) WHERE n.id IS :: STRING NOT NULL AND NOT n:Run AND n.digest IS NULL DETACH DELETE n", write=True
    )
    return seconds


def merge_conceptnet(platform, inputs):
    started = time.perf_counter()
    with inputs.dump.open() as file:
        for lines in batches(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE), 1000):
            rows = [
                [head.split("/")[3], relation[3:], tail.split("/")[3], json.loads(about)["weight"]]
                for _, relation, head, tail, about in lines
            ]
            list(platform._context.store.query(MERGE_ROWS, {"rows": rows}, write=True))
    seconds = time.perf_counter() - started
    platform.query("MATCH (n:Concept) DETACH DELETE n", write=True)
    return seconds


@timed
def plain_fine_tuning(platform, _):
    settings = link_settings("cooce", "cpu", {"fine_tune": True})
    fine_tuning.plain(learnable(platform._context.corpus(), settings), settings)


def pykeen(name):
    @timed
    def one_epoch(platform, inputs):
        dataset = learnable(platform._context.corpus(), link_settings(name.lower(), "cpu", {}))
        triples = np.column_stack([dataset.corpus.subject, dataset.corpus.relation, dataset.corpus.object]).astype(str)
        training, dev = (triples[dataset.mention[dataset.examples(split)]] for split in (TRAIN, DEV))
        _pipeline(name, training, dev, inputs.folder, 200, 1, training_loop="lcwa")

    return one_epoch


@timed
def pykeen_transe(platform, inputs):
    triples = np.array([fact.triple for fact in sample_facts(platform._context, inputs.rows, 0)])
    held_out = np.arange(len(triples)) % 20 == 0
    _pipeline("TransE", triples[~held_out], triples[held_out], inputs.folder, 100, 10)


def _pipeline(model, training, dev, folder, width, epochs, **how):
    """As our commands do, it trains, scores what is held out, and saves the model."""
    from pykeen.pipeline import pipeline
    from pykeen.triples import TriplesFactory

    every = TriplesFactory.from_labeled_triples(np.concatenate([training, dev]))
    known = {"entity_to_id": every.entity_to_id, "relation_to_id": every.relation_to_id}
    pipeline(
        training=TriplesFactory.from_labeled_triples(training, create_inverse_triples=model != "TransE", **known),
        testing=TriplesFactory.from_labeled_triples(dev, **known),
        model=model,
        model_kwargs={"embedding_dim": width},
        epochs=epochs,
        random_seed=0,
        use_tqdm=False,
        **how,
    ).save_to_directory(folder / model)


def plain_aug_mc(platform, _):
    mentions, rate, _ = graphs.plain_rate(platform)
    return mentions / rate


@timed
def cross_encoder(_, inputs):
    _classify(DEFAULT_NLI, pd.read_json(inputs.sentences, lines=True))


@timed
def cross_encoder_on_triples(_, inputs):
    _classify(CAREFUL_NLI, pd.read_json(inputs.claims, lines=True).replace(",", " ", regex=True))


@timed
def driver_and_pandas(platform, inputs):
    with _session(platform) as session:
        session.run(
            "MATCH (s)-[f:FACT]->(o) RETURN s.name, f.relation, o.name, s.type, o.type, f.mentions, "
            "toString(f.date), f.score, f.run, s.id, f.relation_id, o.id, f.id"
        ).to_df().to_parquet(inputs.folder / "peer.parquet")


@timed
def driver_and_networkx(platform, inputs):
    import networkx

    graph = networkx.MultiDiGraph()
    with _session(platform) as session:
        for subject, fact, object_ in session.run("MATCH (s)-[f:FACT]->(o) RETURN s, f, o"):
            graph.add_nodes_from((end["name"], {"type": end["type"], "id": end["id"]}) for end in (subject, object_))
            kept = {name: str(fact[name]) for name in ("relation", "mentions", "date", "score", "run") if name in fact}
            graph.add_edge(subject["name"], object_["name"], **kept)
    networkx.write_graphml(graph, inputs.folder / "peer.graphml")


@cache
def loaded(model):
    from sentence_transformers import CrossEncoder

    return CrossEncoder(model, model_kwargs={"dtype": "bfloat16" if has_bf16() else "float32"})


def _classify(model, pairs):
    loaded(model).predict(pairs[["premise", "hypothesis"]].values.tolist())


@contextmanager
def _session(platform):
    import neo4j

    address = platform._context.store.address
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password)) as driver:
        yield driver.session(database=address.database)
