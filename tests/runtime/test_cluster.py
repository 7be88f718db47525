"""A Ray cluster of two workers, on loopback."""

import os
import signal

import psutil
import pytest

from kgplatform import InputError, Platform
from kgplatform.corpus import parsing

from ..conftest import graph_of
from ..news import write_news

pytestmark = pytest.mark.slow

EDGES = (
    "MATCH (p)-[e:ENTAILS {method: $method}]->(q) RETURN p.id AS p, q.id AS q, e.reversed AS turned, e.score AS score"
)


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray on loopback
        ray = pytest.importorskip("ray")
        assert ray.util.get_node_ip_address() == "127.0.0.1"
        started = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=2**28)
        yield started.address_info["gcs_address"]
        ray.shutdown()


def scores(platform, method):
    platform.build_graphs(method=method, nli_budget=0, threshold=0.01)
    return {(row["p"], row["q"], row["turned"]): row["score"] for row in platform.query(EDGES, {"method": method})}


def test_a_cluster_builds_the_same_graph_though_a_worker_is_killed(address, platform, tmp_path, monkeypatch):
    news, tasks, killed = write_news(tmp_path / "news.jsonl"), parsing._tasks, []
    platform.ingest_text(news)

    def killing(todo):
        for number, task in enumerate(tasks(todo)):
            if number > 10 and not killed:
                busy = (p for p in psutil.Process().children(recursive=True) if "ray::_apply" in "".join(p.cmdline()))
                killed.extend(os.kill(p.pid, signal.SIGKILL) for p in [*busy][:1])
            yield task

    monkeypatch.setattr(parsing, "_TASK_CHARACTERS", 1000)
    monkeypatch.setattr(parsing, "_tasks", killing)
    with Platform(tmp_path / "home", ray_address=address) as spread:
        try:
            spread.ingest_text(news)
            assert killed
            assert graph_of(spread) == graph_of(platform)
            for method in ("binc", "cooce-aug-mc"):
                assert scores(spread, method) == pytest.approx(scores(platform, method), abs=2e-3)
        finally:
            spread.stop()


def test_a_workers_error_keeps_its_kind_and_its_ports_are_on_loopback(address, tmp_path):
    def fail(item):
        raise InputError(f"bad {item}")

    with pytest.raises(InputError, match=r"^bad 1$"):
        list(Platform(tmp_path, ray_address=address)._context.workers.map(fail, [1]))
    own = (p for p in psutil.Process().children(recursive=True) if "java" not in p.name())
    listening = {c.laddr.ip for p in own for c in p.net_connections("tcp") if c.status == psutil.CONN_LISTEN}
    assert listening
    assert listening <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
