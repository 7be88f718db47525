"""The real Neo4j Browser, in headless Chromium."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from kgplatform.store.browser import for_browser

from ..conftest import invoke, write_records

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_DROP = """([name, bytes]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([new Uint8Array(bytes)], name, {type: 'application/zip'}));
  return transfer;
}"""


@contextmanager
def signed_in(found):
    """Yield Browser's page, and every address that it asks for. Only this home's server can be reached."""
    own, asked = urlsplit(found.url).netloc, []

    def gate(route):
        asked.append(route.request.url)
        return route.continue_() if urlsplit(route.request.url).netloc == own else route.abort()

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        )
        context = chromium.new_context(viewport={"width": 1280, "height": 800}, service_workers="block")
        context.set_default_timeout(90_000)
        context.route("**/*", gate)
        page = context.new_page()
        page.on("websocket", lambda socket: asked.append(socket.url))
        page.goto(found.url)
        page.get_by_test_id("password").fill(Path(found.password_file).read_text())
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected as user").wait_for()
        yield page, asked
        chromium.close()


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_browser_draws_the_graph_in_our_style_takes_the_saved_queries_and_asks_no_other_host(platform, tmp_path):
    name, dialogs = "<img src=x onerror=alert(1)>A", []
    platform.ingest_triples(
        write_records(tmp_path / "a.jsonl", [{"subject": name, "relation": "buy", "object": "Zeta"}])
    )
    found = platform.browser()
    with signed_in(found) as (page, asked):
        page.on("dialog", dialogs.append)
        page.get_by_test_id("editor-Run").click()
        node = page.locator("g.node", has_text="Zeta")
        expect(node.locator("circle.b-outline")).to_have_attribute("fill", "#2F6FB2", timeout=90_000)
        expect(page.locator("g.relationship")).to_have_text("buy")
        page.locator("g.node", has_not_text="Zeta").dispatch_event("click")
        page.get_by_text(name, exact=True).first.wait_for()

        transfer = page.evaluate_handle(_DROP, [found.queries.name, list(found.queries.read_bytes())])
        for event in ("dragenter", "drop"):
            page.get_by_test_id("main").dispatch_event(event, {"dataTransfer": transfer})
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_test_id("expandFolder-kgplatform").click()
        for saved in platform.saved_queries():
            page.get_by_test_id(f"scriptTitle-{saved}").wait_for()
    own = {urlsplit(address).netloc for address in (found.url, platform.start().uri)}
    assert {urlsplit(address).netloc for address in asked} <= own
    assert (len(asked) > 5, dialogs) == (True, [])


def test_the_command_opens_browser_and_says_how_to_sign_in(platform, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    said = invoke(platform.home, "db", "browser", "evidence").stdout
    assert opened == [platform.browser("evidence").url]
    assert f"cat '{platform.home}/neo4j/password'" in said
    assert opened[0].partition("&")[0] in said


def test_browsers_copy_of_a_query_has_its_defaults_written_in(platform):
    for saved in platform.saved_queries().values():
        required = {key: "a" for key, default in saved.parameters.items() if default is None}
        assert set(re.findall(r"\$(\w+)", for_browser(saved))) == set(required)
        platform.query(f"EXPLAIN {for_browser(saved)}", required)
