"""The peers and baselines of `suite.py`. Each takes a platform and the inputs, and returns its seconds.

A peer has its own defaults and our model. One that would take many minutes is timed on a sample and extrapolated.
"""

import sys
import time
from contextlib import contextmanager
from functools import cache, wraps

import fine_tuning
import graphs
import numpy as np
import pandas as pd
import triple_models
import writing
from measure import cost_of

from kgplatform import Progress
from kgplatform.core.settings import CAREFUL_NLI, DEFAULT_NLI, link_settings
from kgplatform.jobs.train_links import learnable
from kgplatform.loaders.resources import spacy_pipeline
from kgplatform.models.links.dataset import TRAIN


def timed(work):
    @wraps(work)
    def seconds(*arguments):
        started = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - started

    return seconds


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
    return writing.usual(platform, inputs.parts)


@timed
def plain_fine_tuning(platform, _):
    settings = link_settings("cooce", "cpu", {"fine_tune": True})
    fine_tuning.plain(learnable(platform._context.corpus(), settings), settings)


def pykeen(name):
    def pykeen_epoch(platform, _):
        dataset = learnable(platform._context.corpus(), link_settings(name, "cpu", {}))
        mentions, corpus = dataset.mention[dataset.examples(TRAIN)], dataset.corpus
        entities, ends = np.unique([corpus.subject[mentions], corpus.object[mentions]], return_inverse=True)
        relations, relation = np.unique(corpus.relation[mentions], return_inverse=True)
        triples = np.unique(np.column_stack([ends[0], relation, ends[1]]), axis=0)
        return sum(triple_models.pykeen_seconds(name, triples, (len(entities), len(relations))))

    return pykeen_epoch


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
