"""The server, as a process of its own, with real HTTP and MCP clients."""

import asyncio
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from kgplatform.serving.app import TooSlowError, _timed

from .conftest import KGP, ROOT, clear, invoke
from .news import write_news

TOKEN = "a token that is long enough"
SIGNED = {"Authorization": f"Bearer {TOKEN}"}
QUESTION = {"question": "Who founded Lantern Works?"}


@pytest.fixture(scope="module")
def client(server):
    clear(server)
    server.ingest_text(ROOT / "examples" / "gazette.jsonl")
    command = [*KGP, "--home", server.home, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={**os.environ, "KGP_TOKEN": TOKEN}) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with httpx2.Client(base_url=url, headers=SIGNED, timeout=60, trust_env=False) as http:
                yield http
        finally:
            process.terminate()


def test_routes_and_tools_are_the_same_and_answer_alike(client):
    async def use():
        async with (
            httpx2.AsyncClient(headers=SIGNED, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{client.base_url}/mcp", http_client=http)) as mcp,
        ):
            return (await mcp.list_tools()).tools, await mcp.call_tool("ask", QUESTION), await mcp.call_tool("ask", {})

    tools, answered, failed = asyncio.run(use())
    assert {f"/{tool.name}" for tool in tools} == set(client.get("/openapi.json").json()["paths"])
    assert answered.structured_content == client.post("/ask", json=QUESTION).json()
    assert answered.structured_content["rows"][0]["answer"] == "Priya Raman"
    assert (failed.is_error, "Give a question" in failed.content[0].text) == (True, True)
    pair = {"premise": "A tall man sleeps.", "hypothesis": "A man sleeps."}
    assert client.post("/nli", json=pair).json()["label"] == "entailment"
    assert "facts" in client.post("/queries", json={}).json()["rows"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/ask", QUESTION, {"Authorization": "Bearer wrong"}, 401),
        ("/mcp", {}, {"Authorization": ""}, 401),
        ("/ask", QUESTION, {"Host": "rebound.example"}, 421),
        ("/mcp", {}, {"Origin": "http://elsewhere.example"}, 403),
        ("/ask", {"question": "x" * 70_000}, {}, 413),
        ("/ask", {"question": "x" * 3_000}, {}, 400),
        ("/ask", {**QUESTION, "nli": "/some/folder"}, {}, 422),
        ("/query", {"name": "MATCH (n) DETACH DELETE n"}, {}, 400),
        ("/query", {"name": "entities", "parameters": {"limit": 10**6}}, {}, 400),
    ],
)
def test_what_is_refused(client, path, body, headers, status):
    assert client.post(path, json=body, headers=headers).status_code == status


@pytest.mark.slow
def test_eight_clients_get_right_answers_while_an_ingest_runs(client, server, tmp_path):
    asked = [
        ("/ask", QUESTION, "answer", "Priya Raman"),
        ("/ask", {"subject": "?", "relation": "recall", "object": "zorvatin", "limit": 0}, "answer", "Pellam Pharma"),
        ("/search", {"text": "breakwater"}, "document", "storm"),
        ("/query", {"name": "facts", "parameters": {"entity": "zorvatin"}}, "subject", "Pellam Pharma"),
    ]

    def keep_asking(path, body, column, right):
        given = []
        while not ingest.done() or not given:
            given.append([row[column] for row in client.post(path, json=body).raise_for_status().json()["rows"]])
        return all(rows == [right] for rows in given)

    with ThreadPoolExecutor(9) as pool:
        ingest = pool.submit(server.ingest_text, write_news(tmp_path / "news.jsonl"))
        assert list(pool.map(keep_asking, *zip(*asked * 2, strict=True))) == [True] * 8
    assert ingest.result().mentions


def test_a_request_has_a_time_limit(client, server):
    with pytest.raises(TooSlowError):
        asyncio.run(_timed(server, 1e-4)[2](text="storm"))


def test_others_may_reach_it_only_with_a_token(tmp_path):
    assert "needs a token" in invoke(tmp_path, "serve", "--host", "0.0.0.0", status=1).stderr
