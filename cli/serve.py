"""`kgp serve`."""

import os
import sys
from importlib.util import find_spec

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.output import print_json, say
from kgplatform.runtime.errors import InputError


@kgp.command(context_settings={"show_default": True})
@click.option("--host", default="127.0.0.1", help="Any but a loopback address needs KGP_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes a free one.")
@click.option("--allow-host", "hosts", metavar="NAME", multiple=True, help="A name by which clients reach the server.")
@click.option("--timeout", type=click.FloatRange(0, min_open=True), default=60, help="Seconds for a request.")
@click.option("--stdio", is_flag=True, help="Speak MCP on standard input and output, and open no port.")
@options.with_platform
def serve(
    platform: Platform, as_json: bool, host: str, port: int, hosts: tuple[str, ...], timeout: float, stdio: bool
) -> None:
    """Answer over HTTP and as MCP tools, read-only."""
    if not all(map(find_spec, ("fastapi", "mcp", "uvicorn"))):
        raise InputError("The server is an extra: pip install 'kgplatform[serve]'.")
    from kgplatform.serving import app

    def ready(taken: int) -> None:
        url = f"http://{f'[{host}]' if ':' in host else host}:{taken}"
        print_json([{"url": url}]) if as_json else say(f"The API is described at {url}/docs, and MCP is at {url}/mcp.")
        sys.stdout.flush()

    if stdio:
        app.serve_stdio(platform, timeout)
    else:
        app.serve(platform, host, port, os.environ.get("KGP_TOKEN"), hosts, timeout, ready)
