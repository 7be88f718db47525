import hashlib
import http.server
import os
import re
import socket
import subprocess
import threading
from contextlib import contextmanager

import psutil
import pytest

from kgplatform import DownloadError, Platform, Progress, StoreError
from kgplatform.cypher import TOPICS, statements
from kgplatform.loaders.download import download
from kgplatform.runtime.home import Home
from kgplatform.store import configuration
from kgplatform.store.connection import Address
from kgplatform.store.server import LocalServer

from ..conftest import KGP, invoke, run_kgp


@contextmanager
def serving(content, status=200):
    """A loopback web server that gives the same answer to every request."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.server.starts.append(start)
            self.send_response(206 if start else status)
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            self.wfile.write(content[start:])

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as web:
        web.starts, web.url = [], f"http://127.0.0.1:{web.server_port}"
        threading.Thread(target=web.serve_forever, daemon=True).start()
        yield web
        web.shutdown()


@pytest.fixture
def external(platform):
    """The variables that name the running server as one of the user's own."""
    address = platform._context.store.address
    return {"KGP_NEO4J_URI": address.uri, "KGP_NEO4J_USER": address.user, "KGP_NEO4J_PASSWORD": address.password}


def one_line_failure(done):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done.stderr
    return done.stderr


def test_the_server_is_private(platform):
    local = LocalServer(Home(platform.home), Progress())
    process, ports = psutil.Process(local.running().pid), {local.running().bolt, local.running().http}
    sockets = process.net_connections("inet")
    assert sorted(c.laddr.port for c in sockets if c.status == psutil.CONN_LISTEN) == sorted(ports)
    assert {(c.type, c.laddr.ip.removeprefix("::ffff:"), c.laddr.port in ports) for c in sockets} == {
        (socket.SOCK_STREAM, "127.0.0.1", True)
    }
    assert not any(c.laddr for c in process.net_connections("unix"))  # Java's own pairs have no address
    assert (local.password_file.stat().st_mode & 0o777, local.folder.stat().st_mode & 0o777) == (0o600, 0o700)
    assert local.password_file.read_text() not in str([process.cmdline(), process.environ()])
    off = "dbms.usage_report.enabled client.allow_telemetry server.fleet_discovery.enabled dbms.fleet_manager.enabled"
    rows = platform.query("SHOW SETTINGS YIELD name, value WHERE name IN $off RETURN value", {"off": off.split()})
    assert rows == [{"value": "false"}] * 4


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
@pytest.mark.parametrize("write", [False, True])
def test_no_query_makes_the_server_fetch_an_address(platform, host, write):
    with serving(b"a,b\n") as web, pytest.raises(StoreError, match="blocked"):
        platform.query("LOAD CSV FROM $url AS row RETURN row", {"url": f"http://{host}:{web.server_port}/a.csv"}, write)
    assert web.starts == []


@pytest.mark.slow
def test_two_commands_start_one_server_which_survives_a_kill(tmp_path):
    command = [*KGP, "--home", str(tmp_path), "status", "--json"]
    with Platform(tmp_path) as platform:
        try:
            both = [
                subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in range(2)
            ]
            (out, said), (other_out, other_said) = (process.communicate() for process in both)
            assert out == other_out != ""
            assert (said + other_said).count("Started Neo4j") == 1
            platform.query("CREATE (:Concept {text: 'kept'})", write=True)
            psutil.Process(LocalServer(Home(tmp_path), Progress()).running().pid).kill()
            with pytest.raises(StoreError, match="Cannot reach"):
                platform.query("RETURN 1")
            assert invoke(tmp_path, "status", "--json").rows[0]["concepts"] == 1
        finally:
            assert platform.stop()
        assert not platform.stop()


def test_a_named_server_is_used_and_no_other_is_started(tmp_path, platform, external):
    (tmp_path / "a.csv").write_text("subject,relation,object\nA,buy,B\n")
    invoke(tmp_path / "home", "ingest", "triples", tmp_path / "a.csv", env=external)
    assert platform.status().counts["facts"] == 1
    assert not (tmp_path / "home" / "neo4j").exists()


def test_someone_elses_database_is_refused_and_left_alone(tmp_path, platform, external):
    platform.query("MATCH (s:Store) SET s.product = 'groceries'", write=True)
    try:
        assert "not kgplatform's" in invoke(tmp_path, "status", env=external, status=1).stderr
        assert platform.query("MATCH (n) RETURN count(n) AS nodes") == [{"nodes": 1}]
    finally:
        platform.query("MATCH (s:Store) SET s.product = 'kgplatform'", write=True)


def test_a_newer_format_is_refused_by_number(platform):
    platform.query("MATCH (s:Store) SET s.format = s.format + 100", write=True)
    try:
        assert "has format 102" in invoke(platform.home, "status", status=1).stderr
    finally:
        platform.query("MATCH (s:Store) SET s.format = s.format - 100", write=True)


def test_a_wrong_password_and_an_unreachable_server_each_give_one_line(tmp_path, external):
    def status(**changes):
        return one_line_failure(run_kgp("--home", tmp_path, "status", env={**os.environ, **external, **changes}))

    assert "refused the user or password" in status(KGP_NEO4J_PASSWORD="not-the-password")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "Cannot reach Neo4j" in status(KGP_NEO4J_URI=f"bolt://127.0.0.1:{closed.getsockname()[1]}")
    assert "Cannot use Neo4j" in status(KGP_NEO4J_URI="no address")


def test_a_missing_file_gives_one_line_before_any_server_starts(tmp_path):
    assert "no such file" in one_line_failure(run_kgp("--home", tmp_path, "build", tmp_path / "missing.txt"))
    assert not (tmp_path / "neo4j").exists()


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [("status", 404, "Could not download Neo4j"), ("status", 200, "wrong checksum"), ("extract", 404, "conda-forge")],
)
def test_a_failed_download_gives_one_line(tmp_path, command, status, message):
    (tmp_path / "a.txt").write_text("Apple bought Beats.")
    with serving(b"not what was asked for", status) as web:
        mirrors = {
            "KGP_CACHE": str(tmp_path / "cache"),
            "KGP_MAVEN_URL": web.url,
            "KGP_CONDA_CHANNEL": f"{web.url}/channel",
        }
        done = run_kgp(
            "--home", tmp_path, command, *[tmp_path / "a.txt"] * (command == "extract"), env={**os.environ, **mirrors}
        )
    assert message in one_line_failure(done)


def test_a_download_resumes_and_is_checked(tmp_path):
    content, path = b"0123456789", tmp_path / "file"
    with serving(content) as web:
        path.write_bytes(content[:4])
        download(web.url, path, 10, hashlib.sha256(content).hexdigest(), Progress())
        assert (path.read_bytes(), web.starts) == (content, [4])
        with pytest.raises(DownloadError, match="wrong checksum"):
            download(web.url, path, 10, "0" * 64, Progress())
        assert not path.exists()


def test_a_second_writer_is_turned_away(platform):
    with Home(platform.home).writing():
        assert "Another command is writing" in one_line_failure(run_kgp("--home", platform.home, "remove", "x"))


def test_a_query_prints_its_values_as_they_are(platform):
    assert invoke(platform.home, "query", "RETURN 1987, 0.00012345").stdout.split()[-2:] == ["1987", "0.00012345"]
    for blank in ("", " \n"):
        assert "empty" in invoke(platform.home, "query", blank, status=1).stderr


def test_a_named_server_is_asked_for_its_home_database_and_reads_follow_writes(tmp_path, external, monkeypatch):
    for name, value in external.items():
        monkeypatch.setenv(name, value)
    assert Address.from_environment().database is None
    with Platform(tmp_path) as own:
        own.query("CREATE (:Concept {text: 'x'})", write=True)
        store = own._context.store
        with store._session("READ") as session:
            assert session._get_bookmarks()
        assert store.address.database == "neo4j"


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s", "bolt+ssc"])
def test_a_tls_failure_is_named(tmp_path, external, scheme):
    secured = {**external, "KGP_NEO4J_URI": external["KGP_NEO4J_URI"].replace("bolt", scheme)}
    assert "No TLS connection" in invoke(tmp_path, "status", env=secured, status=1).stderr


def test_a_query_cannot_write_unless_allowed(platform):
    assert "--write" in invoke(platform.home, "query", "CREATE (:Concept {text: 'x'})", status=1).stderr
    invoke(platform.home, "query", "CREATE (:Concept {text: $text})", "--write", "--param", "text=x")
    query = "MATCH (c:Concept) RETURN c, 9007199254740993 AS id, date('2020-01-02') AS day"
    assert invoke(platform.home, "query", query, "--json").rows == [
        {"c": {"text": "x"}, "id": "9007199254740993", "day": "2020-01-02"}
    ]


SCAN = re.compile(r"(Index|Type|AllNodes)Scan(?!.*:Run\b)")  # a store has few runs


def plan_of(session, text):
    steps = [session.run(f"EXPLAIN {text.replace('=skip', '=force')}").consume().plan]
    for step in steps:
        steps.extend(step.get("children", []))
    return [f"{step['operatorType']} {step['args'].get('Details')}" for step in steps]


@pytest.mark.slow
def test_every_statement_has_a_plan_that_scans_no_edges(built):
    """But for those that read all edges of a type."""
    scanning = set()
    with built._context.store._driver.session() as session:
        for topic in TOPICS.keys() - {"schema"}:
            for name, text in statements(topic).items():
                if not text.startswith("SHOW DATABASE") and any(
                    re.search(r"Relationships?(Type|Index)?Scan", step) for step in plan_of(session, text)
                ):
                    scanning.add(f"{topic}.{name}")
    assert scanning <= {
        "copying.extent",
        "corpus.last_fact",
        "corpus.last_mention",
        "tables.knowledge",
        "tables.sentences",
    }


@pytest.mark.slow
def test_no_look_up_scans_while_the_statistics_lag_behind_a_first_load(tmp_path, monkeypatch):
    monkeypatch.setitem(configuration._SETTINGS, "db.index_sampling.background_enabled", "false")
    rows = "".join(f"Name {i},relation {i % 50},Name {i // 2}\n" for i in range(1, 500))
    (tmp_path / "a.csv").write_text(f"head,relation,tail\n{rows}")
    (tmp_path / "b.csv").write_text("head,relation,tail\n" + re.sub(r"relation \d+", "IsA", rows))
    topics = TOPICS.keys() - {"schema", "saved"}
    texts = {f"{topic}.{name}": text for topic in topics for name, text in statements(topic).items()}
    with Platform(tmp_path / "home") as platform:
        try:
            platform.ingest_triples(tmp_path / "a.csv")
            platform.ingest_knowledge(tmp_path / "b.csv")
            with platform._context.store._driver.session() as session:
                plans = {
                    name: plan_of(session, text)
                    for name, text in texts.items()
                    if "UNWIND" in text or "replan=skip" in text
                }
        finally:
            platform.stop()
    assert len(plans) > 40
    assert [name for name, plan in plans.items() if any(SCAN.search(step) for step in plan)] == []


def test_a_value_that_neo4j_cannot_hold_is_refused(platform):
    assert "cannot take" in invoke(platform.home, "query", "RETURN $n", "--param", f"n={2**70}", status=1).stderr
    assert "is not text" in invoke(platform.home, "ask", "caf\udce9", "buy", "?", status=1).stderr
