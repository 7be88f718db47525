"""`kgp db`."""

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.output import print_json, say


@click.group()
def db() -> None:
    """The home's own Neo4j server."""


@db.command()
@options.with_platform
def start(platform: Platform, as_json: bool) -> None:
    """Start the server, and say how to reach it."""
    server = platform.start()
    if as_json:
        print_json([server])
    else:
        say(f"Bolt: {server.uri}\nBrowser: {server.browser}\nUser: {server.user}\nPassword: in {server.password_file}")


@db.command()
@options.with_platform
def stop(platform: Platform, as_json: bool) -> None:
    """Stop the server. What is stored stays."""
    stopped = platform.stop()
    if as_json:
        print_json([{"stopped": stopped}])
    else:
        say("Stopped Neo4j." if stopped else "Neo4j was not running.")
