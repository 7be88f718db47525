"""Kills at random moments of the jobs that change stored text. Each loses nothing, and a rerun ends as if unbroken."""

import random
import shutil
from functools import partial
from unittest.mock import patch

import pytest

from kgplatform import Platform
from kgplatform.store import connection

from . import faults
from .conftest import STORED, graph_of, invoke, write_records

pytestmark = pytest.mark.slow
OUTDATE = "MATCH (d:Document) SET d.rules = 1"
LINKS = "MATCH (a)-[p:PREDICTED {relation: 'own'}]->(b), (:Run {id: p.run, current: true}) RETURN a.id, b.id"
DEALS = [{"id": f"deal {i}", "text": f"Nordby{i // 2} Inc bought Tessaly{i} Ltd."} for i in range(60)]

# A job puts the store as it is before the command, and returns that command.


def reread(platform, _):
    platform.query(OUTDATE, write=True)
    return ["reread"]


def sync(platform, folder):
    platform.ingest_text(path := write_records(folder / "deals.jsonl", DEALS))
    edited = [{**row, "text": row["text"].replace("bought", "sued")} for row in DEALS[20:40]]
    return ["ingest", "text", write_records(path, DEALS[:20] + edited), "--sync"]


def corrections(platform, folder):
    platform.ingest_text([{**row, "id": f"corrected {row['id']}"} for row in DEALS[:8]])
    for row in platform.corrections():
        platform.split(row.object) if row.action == "merge" else platform.reject(*row[1:], undo=True)
    rows = [
        {"action": "merge", "subject": "Nordby1 Inc", "object": "Nordby2 Inc"},
        {"action": "reject", "subject": "Nordby0 Inc", "relation": "buy", "object": "Tessaly1 Ltd"},
    ]
    return ["ingest", "corrections", write_records(folder / "corrections.jsonl", rows)]


def relation(platform, _):
    platform.query("MATCH (r:Run {method: 'relation own'}) DELETE r", write=True)
    platform.query("MATCH ()-[p:PREDICTED {relation: 'own'}]->() DELETE p", write=True)
    shutil.rmtree(platform._context.home.model_cache() / "relations", ignore_errors=True)
    return ["predict", "--relation", "own", "--match", "RETURN 'Quillon Corp', 'Marlow Foods Inc'"]


def migration(platform, _):
    platform.query("MATCH (s:Store), (d:Document) SET s.format = 1, s.schema = '' REMOVE d.rules", write=True)
    platform.close()
    return ["query", "entities"]


def compact(*_):
    return ["db", "compact"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with Platform(tmp_path_factory.mktemp("kills")) as platform:
        platform.restore(STORED)
        yield platform
        platform.stop()


def state(platform):
    return graph_of(platform) | {"corrections": list(platform.corrections()), "links": list(platform.query(LINKS))}


@pytest.mark.parametrize(
    ("job", "kills"), [(migration, 20), (reread, 16), (sync, 28), (corrections, 22), (relation, 10), (compact, 4)]
)
def test_a_kill_loses_nothing(stored, tmp_path, job, kills):
    """A kill follows a random statement by up to 50 ms. Every tenth is the server's, at once."""
    command, draw = job(stored, tmp_path), random.Random(0)
    with patch.object(connection, "statement", wraps=connection.statement) as statements:
        invoke(stored.home, *command)
    unbroken = state(stored)
    for kill in range(kills):
        struck = False
        while not struck:
            command = job(stored, tmp_path)
            before = unbroken if job is migration else state(stored)
            soon = partial(faults.soon, faults.kill_command, draw.uniform(0, 0.05))
            fault = faults.kill_server if kill % 10 == 9 else soon
            point = faults.statement(None, draw.randint(1, statements.call_count))
            outcome = faults.run_with_fault(stored.home, command, fault, point)
            assert "Traceback" not in outcome.output
            struck = outcome.status != 0 if fault is soon else outcome.struck  # a command may outlive its server
            assert outcome.struck or not struck, outcome.output
            stored.close()
        assert {*before["sentences"]} & {*unbroken["sentences"]} <= {*state(stored)["sentences"]}
        invoke(stored.home, *command)
        assert state(stored) == unbroken
