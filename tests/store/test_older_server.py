"""Neo4j 5.26: as a server of the user's own, and as what wrote a stored home."""

import pytest

from kgplatform import Platform, Progress
from kgplatform.runtime.home import Home
from kgplatform.store import configuration, jars, server

from ..conftest import STORED, facts_of, graph_of, invoke, write_records
from ..faults import kill_server, server_process

OLDER = "5.26.30"
NEWER_SETTINGS = ("fleet", "default_language", "quiet_period")
VERSION = "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0] AS version"


@pytest.fixture
def older(tmp_path):
    """The variables that name a running 5.26 server, whose home is `tmp_path`."""
    with pytest.MonkeyPatch.context() as patch:
        for module in (jars, server):
            patch.setattr(module, "VERSION", OLDER)
        patch.delenv("JDK_JAVA_OPTIONS")
        patch.setattr(jars, "MANIFEST", STORED.with_name(f"jars-{OLDER}.txt"))
        patch.setattr(server, "_MAIN", "org.neo4j.server.CommunityEntryPoint")
        known = {k: v for k, v in configuration._SETTINGS.items() if not any(word in k for word in NEWER_SETTINGS)}
        patch.setattr(configuration, "_SETTINGS", known)
        local = server.LocalServer(Home(tmp_path), Progress())
        address = local.address(local.start())
    yield {"KGP_NEO4J_URI": address.uri, "KGP_NEO4J_PASSWORD": address.password}
    local.stop()


@pytest.mark.slow
@pytest.mark.parametrize("killed", [True, False])
def test_it_serves_as_the_users_own_and_its_store_then_opens_whole(older, tmp_path, killed):
    records = [{"id": "1", "text": "Apple bought Beats."}, {"id": "2", "text": "Ford sold Jaguar."}]
    with pytest.MonkeyPatch.context() as patch, Platform(tmp_path / "client") as client:
        for name, value in older.items():
            patch.setenv(name, value)
        client.ingest_text(write_records(tmp_path / "a.jsonl", records))
        client.remove("2")
        assert (client.query(VERSION), facts_of(client)) == ([{"version": OLDER}], {("Apple", "buy", "Beats")})
        assert [row.object for row in client.ask("Apple", "bought", "?", limit=0).rows] == ["Beats"]
        before = graph_of(client)
    if killed:
        process = server_process(tmp_path)
        kill_server(tmp_path)
        process.wait()
    with Platform(tmp_path) as upgraded:
        assert (upgraded.query(VERSION), graph_of(upgraded)) == ([{"version": jars.VERSION}], before)
    assert "Apple" in invoke(tmp_path, "ask", "Aple", "buy", "?").stderr  # from the full-text index
