"""Faults on the real server. After each, the store opens, shows no mixture and says what a rerun will finish."""

import gzip
import json
import logging
import random
import resource
import shutil
import signal
import subprocess
import threading
import time
from contextlib import closing
from functools import cache
from typing import NamedTuple

import numpy as np
import psutil
import pytest
from safetensors.numpy import load_file

from kgplatform import Platform, StoreError
from kgplatform.store.connection import Connection

from . import faults
from .conftest import KGP, STORED, graph_of, invoke, write_records
from .faults import Point, run_with_fault, statement
from .news import write_news
from .stored.make import PAIRS, SETTINGS

log = logging.getLogger(__name__)
slow = pytest.mark.slow
TRAINING_STEP = "kgplatform.models.training.trainer.Trainer.step"
CHECKPOINT = "kgplatform.models.training.trainer.Trainer._save"
ENDINGS = {  # the exit status, and what the user is told
    faults.kill_command: (-signal.SIGKILL, ""),
    faults.press_ctrl_c: (1, "Aborted!"),
    faults.kill_server: (1, "Cannot reach Neo4j"),
    faults.fill_commands_disk: (1, "File too large"),
    faults.fill_servers_disk: (1, "disk is full"),
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("faults")) as platform:
        platform.restore(STORED)
        yield platform
        platform.stop()


def suffer(platform, arguments, fault, when):
    outcome = run_with_fault(platform.home, arguments, fault, when)
    status, said = ENDINGS[fault]
    assert (outcome.struck, outcome.status, said in outcome.output) == (True, status, True), outcome.output
    assert "Traceback" not in outcome.output
    platform.close()


def scores(platform, table):
    """Each edge's score, as an export has it."""
    frame = platform.frame(table)
    keys = frame.filter(regex="_id$|^reversed$").itertuples(index=False, name=None)
    found = dict(zip(keys, frame["score"].fillna(-1), strict=True))
    assert len(found) == len(frame)
    return found


def derived(platform):
    """What commands and saved queries show of the derived edges."""
    return {
        **{table: scores(platform, table) for table in ("entailments", "predictions")},
        "counts": platform.status().counts,
        "saved": [
            platform.query("entailments", {"relation": "acquire"}),
            platform.query("predictions", {"entity": "Quillon"}),
        ],
        "answers": platform.ask("?", "buy", "Marlow Foods", nli=None).rows,
    }


def stray_edges(platform):
    query = "MATCH ()-[e:ENTAILS|PREDICTED]->() WHERE NOT EXISTS { (:Run {id: e.run, current: true}) } RETURN e"
    return platform.query(query)


def cases(points, quick):
    """Every point with every way of being stopped. All but those that `quick` names are left to `make test-slow`."""
    for name, point in points.items():
        for fault in (faults.kill_command, faults.press_ctrl_c, faults.kill_server):
            id_ = f"{name}-{fault.__name__}"
            yield pytest.param(point, fault, id=id_, marks=[] if id_ in quick else slow)


def deals(count):
    """Each buyer is spelled in two ways, so that entities have to be merged."""
    return [(f"Nordby{i // 2} {'Inc' if i % 2 else 'Corp'}", f"Tessaly{i} Ltd") for i in range(count)]


@pytest.fixture(scope="module")
def unbroken_ingest(small, tmp_path_factory):
    """For a kind of ingest: its file, its documents, and the graph after an unbroken run."""

    @cache
    def run(kind):
        texts = [{"id": f"deal {i}", "text": f"{a} bought {b}."} for i, (a, b) in enumerate(deals(70))]
        triples = [{"subject": a, "relation": "buy", "object": b} for a, b in deals(70)]
        path = write_records(tmp_path_factory.mktemp(kind) / "deals.jsonl", texts if kind == "text" else triples)
        documents = [record["id"] for record in texts] if kind == "text" else [str(path)]
        invoke(small.home, "ingest", kind, path)
        graph = graph_of(small)
        small.remove(*documents)
        return path, documents, graph

    return run


BATCH = statement("facts.create", 3)


@pytest.mark.parametrize(
    ("point", "fault"),
    [
        *cases(
            {
                "text": ("text", BATCH),
                "triples": ("triples", BATCH),
                "merging": ("triples", statement("entities.delete")),
            },
            quick=["merging-kill_command"],
        ),
        pytest.param(("triples", BATCH), faults.fill_servers_disk, id="triples-fill_servers_disk", marks=slow),
    ],
)
def test_a_fault_in_an_ingest(small, unbroken_ingest, monkeypatch, point, fault):
    monkeypatch.setattr("kgplatform.corpus.ingest.BATCH_SENTENCES", 20)
    (path, documents, unbroken), before = unbroken_ingest(point[0]), graph_of(small)
    suffer(small, ["ingest", point[0], path], fault, point[1])
    assert f"the ingest of {path}" in small.status().unfinished
    assert set(before["mentions"]) < set(graph_of(small)["mentions"])
    invoke(small.home, "ingest", point[0], path)
    assert graph_of(small) == unbroken
    assert not [what for what in small.status().unfinished if "ingest" in what or "document" in what]
    small.remove(*documents)
    assert graph_of(small) == before


def test_a_truncated_file_is_named_until_it_is_loaded_whole(small, tmp_path, monkeypatch):
    monkeypatch.setattr("kgplatform.corpus.ingest.BATCH_SENTENCES", 500)
    draw, facts = random.Random(0), small.status().counts["facts"]
    whole = gzip.compress(
        "".join(["subject,relation,object\n", *(f"A,buy,B{draw.random()}\n" for _ in range(3_000))]).encode()
    )
    (path := tmp_path / "a.csv.gz").write_bytes(whole[:-100])
    assert "cannot be read to its end" in invoke(small.home, "ingest", "triples", path, status=1).stderr
    assert f"the ingest of {path}" in small.status().unfinished
    path.write_bytes(whole)
    small.ingest_triples(path)
    assert small.status().counts["facts"] == facts + 3_000
    assert f"the ingest of {path}" not in small.status().unfinished
    small.remove(str(path))


@pytest.mark.parametrize(
    ("point", "fault"),
    [
        *cases({"step": Point(TRAINING_STEP, 3), "switch": statement("runs.complete")}, quick=["step-kill_command"]),
        (Point(CHECKPOINT, 2), faults.fill_commands_disk),
    ],
)
def test_a_fault_in_training(small, point, fault):
    def train(seed):
        run = small.train_links("default", "cpu", width=8, seed=seed)
        return small.home / "runs" / run.id

    unbroken = load_file((folder := train(2)) / "model.safetensors")
    old = train(0).name
    shutil.rmtree(folder)
    suffer(
        small,
        ["train", "links", "--model", "default", "--preset", "cpu", "--set", "width=8", "--seed", 2],
        fault,
        point,
    )
    status = small.status()
    assert [run.id for run in status.runs if run.method == "default" and run.state != "unfinished"] == [old]
    assert "links default" in status.unfinished
    for name, weights in load_file(train(2) / "model.safetensors").items():
        np.testing.assert_allclose(weights, unbroken[name], atol=1e-5)
    assert "links default" not in small.status().unfinished


class WriteBack(NamedTuple):
    old: list
    new: list
    point: Point
    unfinished: str
    switched: bool = False  # whether the new run is current by then


GRAPHS = ["graphs", "build", "--method", "cooce-aug-mc", "--nli-budget", 0, "--alpha"]
PREDICT = ["predict", "--no-check", "--beta"]
_GRAPHS, _PREDICT = ([*GRAPHS, 0.9], [*GRAPHS, 0.1]), ([*PREDICT, 0.9], [*PREDICT, 0.1, "--model", "cooce"])
WRITE_BACKS = {
    "entailments": WriteBack(*_GRAPHS, statement("entailments.create", 2), "graphs cooce-aug-mc"),
    "switch": WriteBack(*_GRAPHS, statement("runs.complete"), "graphs cooce-aug-mc"),
    "sweep": WriteBack(*_GRAPHS, statement("runs.sweep_entailments", 3), "the removal of old edges by graphs", True),
    "predictions": WriteBack(*_PREDICT, statement("edges.predictions", 3), "predict mixture"),
    "scores": WriteBack(*_PREDICT, statement("edges.fact_scores", 3), "predict mixture"),
}


@pytest.mark.parametrize(
    ("case", "fault"),
    [*cases(WRITE_BACKS, quick=["entailments-kill_command", "sweep-kill_command", "predictions-press_ctrl_c"])],
)
def test_a_fault_in_a_write_back(small, case, fault):
    invoke(small.home, *case.new)
    new, facts = derived(small), scores(small, "facts")
    invoke(small.home, *case.old)
    assert (old := derived(small)) != new
    suffer(small, case.new, fault, case.point)
    assert derived(small) == (new if case.switched else old)
    assert case.unfinished in small.status().unfinished
    invoke(small.home, *case.new)
    assert (derived(small), scores(small, "facts"), stray_edges(small)) == (new, facts, [])
    assert case.unfinished not in small.status().unfinished


def test_a_kill_while_some_pairs_are_predicted_anew_leaves_each_pair_whole(small):
    def by_pair():
        found = {}
        for (subject, relation, object_), score in scores(small, "predictions").items():
            found.setdefault(frozenset([subject, object_]), set()).add((subject, relation, score))
        return found

    amend = [*_PREDICT[1], "--match", "MATCH ()-[f:FACT]->() RETURN f"]
    invoke(small.home, *_PREDICT[0])
    old = by_pair()
    suffer(small, amend, faults.kill_command, statement("edges.predictions", 8))
    between = by_pair()
    assert "predict --match" in small.status().unfinished
    invoke(small.home, *amend)
    assert old != between != (new := by_pair())
    assert all(between.get(pair) in (old.get(pair), new.get(pair)) for pair in old | new)
    assert "predict --match" not in small.status().unfinished


@pytest.fixture
def knowledge(small, tmp_path):
    rows = [{"head": a, "relation": ("IsA", "Antonym")[i % 2], "tail": b} for i, (a, b) in enumerate(deals(40))]
    yield (path := write_records(tmp_path / "knowledge.jsonl", rows))
    small.remove_knowledge(path)


@pytest.mark.parametrize(
    ("point", "fault"), [*cases({"knowledge": statement("knowledge.relate", 2)}, quick=["knowledge-kill_command"])]
)
def test_a_fault_in_a_load_of_knowledge(small, knowledge, point, fault):
    suffer(small, ["ingest", "knowledge", knowledge], fault, point)
    assert f"the ingest of {knowledge}" in small.status().unfinished
    small.ingest_knowledge(knowledge)
    assert sorted(small.frame("knowledge")["tail"]) == sorted(b.lower() for _, b in deals(40))
    assert f"the ingest of {knowledge}" not in small.status().unfinished


@slow
@pytest.mark.parametrize(("seed", "fault"), [(1, faults.kill_command), (2, faults.kill_server)])
def test_a_fault_while_knowledge_is_scored(small, knowledge, seed, fault):
    small.ingest_knowledge(knowledge)
    train = ["train", "knowledge", "--set", "epochs=1", "--set", f"seed={seed}"]
    suffer(small, train, fault, statement("knowledge.score", 2))
    assert "knowledge pairs" in small.status().unfinished
    [row] = invoke(small.home, *train, "--json").rows
    assert set(small.frame("knowledge")["run"]) == {row["run"]}
    assert "knowledge pairs" not in small.status().unfinished


@slow
@pytest.mark.parametrize("then", ["stop", "status"])
def test_a_server_that_halted_unseen_opens_again_once_there_is_room(small, then):
    before, server = graph_of(small), faults.server_process(small.home)
    with closing(Connection(small._context.store.address)) as outsider, pytest.raises(StoreError, match="halted"):
        faults.fill_servers_disk(small.home)
        list(outsider.query("UNWIND range(1, 500) AS i CREATE (:Concept {text: toString(i)})", {}, write=True))
    server.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    small.close()
    getattr(small, then)()
    assert (graph_of(small), small.status().counts["concepts"]) == (before, 0)


@pytest.mark.parametrize("statement_", ["query", "transaction"])
def test_ctrl_c_does_not_wait_for_a_long_statement(small, monkeypatch, statement_):
    long = "CREATE (:Concept {text: 'a'}) WITH 1 AS one UNWIND range(1, 10000000000) AS i RETURN max(i)"
    store, started = small._context.store, time.monotonic()
    threading.Timer(0.5, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        if statement_ == "query":
            small.query(long, write=True)
        patch.setattr("kgplatform.store.connection.statement", lambda name: long)
        with store.transaction() as transaction:
            transaction.value("long")
    assert small.query("MERGE (c:Concept {text: 'a'}) DELETE c RETURN 1 AS free", write=True) == [{"free": 1}]
    assert time.monotonic() - started < 60


@slow
def test_a_killed_command_leaves_no_parser_behind(tmp_path):
    (path := tmp_path / "long.txt").write_text("".join(f"{a} bought {b}.\n\n" for a, b in deals(30_000)))
    with psutil.Popen([*KGP, "extract", path], stdout=subprocess.PIPE) as command:
        command.stdout.readline()
        workers = [child for child in command.children() if "LokyProcess" in str(child.cmdline())]
        command.kill()
    _, left = psutil.wait_procs(workers, timeout=30)
    assert workers
    assert not [worker for worker in left if worker.status() != psutil.STATUS_ZOMBIE]


def test_a_full_disk_leaves_an_earlier_export_whole(small, tmp_path):
    (path := tmp_path / "facts.csv").write_text("earlier")
    suffer(small, ["export", "facts", path, "--overwrite"], faults.fill_commands_disk, statement("tables.facts"))
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


def test_a_second_writer_is_turned_away_even_from_another_home(small, tmp_path, monkeypatch):
    address = small._context.store.address
    monkeypatch.setenv("KGP_NEO4J_URI", address.uri)
    monkeypatch.setenv("KGP_NEO4J_PASSWORD", address.password)
    with Platform(tmp_path) as other:
        with small._context.writing():
            assert other.status().counts["facts"]
            with pytest.raises(StoreError, match="Another command is writing to bolt"):
                other.query("MATCH (n) DETACH DELETE n", write=True)
        assert other.query("RETURN 1 AS one", write=True) == [{"one": 1}]


def test_an_export_fails_if_a_writer_changes_what_it_reads(small, tmp_path, monkeypatch):
    invoke(small.home, *_GRAPHS[0])
    monkeypatch.setattr("kgplatform.operations.export.write_table", lambda *_: invoke(small.home, *_GRAPHS[1]))
    assert "changed the store" in invoke(small.home, "export", "entailments", tmp_path / "e.csv", status=1).stderr
    assert not any(tmp_path.iterdir())


@slow
@pytest.mark.parametrize(("nth", "restored"), [(1, False), (2, True)])
def test_a_killed_restore_leaves_the_old_graph_or_the_new(small, nth, restored):
    small.query("MERGE (:Concept {text: 'since the backup'})", write=True)
    point = Point("kgplatform.store.server.LocalServer.take_restored", nth)
    suffer(small, ["db", "restore", STORED, "--replace"], faults.kill_command, point)
    assert small.status().counts["concepts"] == (0 if restored else 1)
    assert small.predict(check=False, beta=0.3).metrics["links"]


@slow
def test_kills_at_random_moments_lose_nothing(small, tmp_path):
    """The stored home is brought up to a larger corpus, over and over. Every third kill is the server's."""
    smaller, larger = write_news(tmp_path / "a.jsonl", PAIRS), write_news(tmp_path / "b.jsonl", PAIRS + 80)
    build = ["build", larger, "--preset", "cpu", "--set", "width=8"]

    def edges():
        return [scores(small, table) for table in ("entailments", "predictions")]

    def stated():
        return {name: rows for name, rows in graph_of(small).items() if name != "facts"}

    def start_over():
        """Back to the smaller corpus, with nothing left of the work on the larger."""
        added = set(larger.read_text().splitlines()) - set(smaller.read_text().splitlines())
        small.remove(*(json.loads(line)["id"] for line in added))
        current = {run.id for run in small.build(smaller, **SETTINGS).status.runs}
        for folder in [small.home / "cache", *(small.home / "runs").iterdir()]:
            if folder.name not in current:
                shutil.rmtree(folder)

    started = time.monotonic()
    assert run_with_fault(small.home, build, faults.kill_command, 3_600).status == 0
    seconds, new, graph, facts = time.monotonic() - started, edges(), stated(), scores(small, "facts")
    draw, kills = random.Random(0), 0
    while kills < 20:
        start_over()
        old, sentences = edges(), set(stated()["sentences"])
        while True:
            fault = faults.kill_server if kills % 3 == 2 else faults.kill_command
            outcome = run_with_fault(small.home, build, fault, draw.uniform(0, seconds / 3) if kills < 20 else 3_600)
            assert "Traceback" not in outcome.output
            small.close()
            if outcome.status == 0:
                break
            assert outcome.struck, outcome.output
            before, sentences = sentences, set(stated()["sentences"])
            assert before <= sentences
            for found, *states in zip(edges(), old, new, strict=True):
                assert any(found == pytest.approx(state, abs=0.01) for state in states)
            kills, status = kills + 1, small.status()
            log.info(
                "%s %s: %s sentences, %s stale, %s",
                kills,
                fault.__name__,
                len(sentences),
                len(status.stale),
                status.unfinished,
            )
        assert (stated(), stray_edges(small), small.status().unfinished) == (graph, [], [])
        for found, unbroken in zip([*edges(), scores(small, "facts")], [*new, facts], strict=True):
            assert found == pytest.approx(unbroken, abs=0.01)
