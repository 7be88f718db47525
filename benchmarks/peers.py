"""The peers and baselines of `suite.py`. Each takes a platform and the inputs, and returns its seconds.

A peer has its own defaults and our model. One that would take many minutes is timed on a sample and extrapolated, and
one that writes to the store takes its rows out again.
"""

import csv
import json
import sys
import time
from contextlib import contextmanager
from functools import cache, wraps

import fine_tuning
import graphs
import numpy as np
import pandas as pd
import writing
from measure import cost_of

from kgplatform import Progress
from kgplatform.knowledge.train_knowledge import sample_facts
from kgplatform.links.settings import link_settings
from kgplatform.links.training import learnable
from kgplatform.loaders.resources import spacy_pipeline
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
import json, sys
sys.modules["torch"] = None
import spacy
texts = (json.loads(line)["text"] for line in open(sys.argv[2]))
parts = (part for text in texts for part in text.split("\\n\\n") if part.strip())
for _ in spacy.load(sys.argv[1]).pipe(parts, batch_size=128):
    pass
"""


def spacy_pipe(_, path):
    """Parsing alone, with no triples and no database. Like our parsers it is a process of its own, without torch."""
    return cost_of([sys.executable, "-c", SPACY, spacy_pipeline("en_core_web_sm", Progress()), path]).seconds


def merge_recipe(platform, inputs):
    seconds = writing.usual(platform, inputs.parts)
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
    triples = np.array([fact[:3] for fact in sample_facts(platform._context, inputs.rows, 0)])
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

    return CrossEncoder(model)


def _classify(model, pairs):
    loaded(model).predict(pairs[["premise", "hypothesis"]].values.tolist())


@contextmanager
def _session(platform):
    import neo4j

    address = platform._context.store.address
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password)) as driver:
        yield driver.session(database=address.database)
