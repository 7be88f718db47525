"""`kgp db`."""

import shlex
import webbrowser
from pathlib import Path

import click

from kgplatform.api import Platform
from kgplatform.cli import options
from kgplatform.cli.groups import kgp
from kgplatform.cli.operations.query import complete_name
from kgplatform.cli.operations.status import report_status
from kgplatform.cli.output import print_json, say


@kgp.group()
def db() -> None:
    """The home's own Neo4j server, and its backups."""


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


@db.command()
@click.argument("query", metavar="[SAVED_QUERY]", default="overview", shell_complete=complete_name)
@click.option("--open/--no-open", "open_", default=True, help="Whether to open your web browser. --json never does.")
@options.with_platform
def browser(platform: Platform, as_json: bool, query: str, open_: bool) -> None:
    """Open the graph in Neo4j Browser, with a saved query ready to run."""
    found = platform.browser(query)
    if as_json:
        print_json([found])
    elif not found.url:
        say(f"KGP_NEO4J_URI names a server of your own. Open its Browser, and sign in as {found.user}.")
        say(f"Drop these on the page, for the saved queries and the style:\n  {found.queries}\n  {found.style}")
    else:
        say(f"Neo4j Browser: {found.url.partition('&')[0]}", "bold")
        say(f"Sign in as {found.user}, with the password that this prints:")
        say(f"  cat {shlex.quote(str(found.password_file))}")
        say(f"To add the saved queries to its favourites, drop this file on the page:\n  {found.queries}")
        if open_ and not webbrowser.open(found.url):
            say("Found no web browser to open. On a remote machine, forward both ports above over SSH.", stderr=True)


@db.command()
@options.target
@options.overwrite
@options.with_platform
def backup(platform: Platform, as_json: bool, path: Path, overwrite: bool) -> None:
    """Write the graph and the models to one zip file."""
    made = platform.backup(path, overwrite)
    if as_json:
        print_json([made])
    else:
        say(f"Wrote the graph ({made.counts['facts']:,} facts) and the models to {path}: {made.bytes / 1e6:,.1f} MB.")


@db.command()
@options.target
@click.option("--replace", is_flag=True, help="Give up the graph that the home holds now.")
@options.with_platform
def restore(platform: Platform, as_json: bool, path: Path, replace: bool) -> None:
    """Restore the graph and the models of a backup."""
    report_status(platform.restore(path, replace), as_json)


@db.command()
@options.with_platform
def compact(platform: Platform, as_json: bool) -> None:
    """Rewrite the database and empty the caches, so that no removed text stays in the home's files."""
    sizes = platform.compact()
    if as_json:
        print_json([sizes])
    else:
        say(f"The database and the caches took {sizes.before / 1e6:,.1f} MB, and now take {sizes.after / 1e6:,.1f} MB.")
