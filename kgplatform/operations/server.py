"""The database's server: starting it, stopping it, and reaching it from Neo4j Browser."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kgplatform.runtime.context import Context
from kgplatform.runtime.errors import InputError
from kgplatform.store.browser import for_browser, write_browser_files
from kgplatform.store.connection import Address
from kgplatform.store.saved import saved_query
from kgplatform.store.server import LocalServer


@dataclass(frozen=True)
class Server:
    uri: str
    browser: str
    user: str
    password_file: str


@dataclass(frozen=True)
class Browser:
    """With a server of the user's own, whose web address and password we do not know, those two are None."""

    url: str | None
    user: str
    password_file: str | None
    queries: Path
    style: Path


def start(context: Context) -> Server:
    """Start the home's server, unless it is running."""
    if Address.from_environment():
        raise InputError("KGP_NEO4J_URI names a server of your own. Unset it to use this home's.")
    context.close()
    address, server = context.store.address, LocalServer(context.home, context.progress)
    browser = f"http://127.0.0.1:{server.start().http}/browser/?dbms={address.uri.replace('//', f'//{address.user}@')}"
    return Server(address.uri, browser, address.user, str(server.password_file))


def stop(context: Context) -> bool:
    """Stop the home's server. Returns whether it was running."""
    context.close()
    with context.home.writing():
        return LocalServer(context.home, context.progress).stop()


def browser(context: Context, query: str = "overview") -> Browser:
    """The address of Neo4j Browser, with a saved query in its editor, and how to sign in. Opens no window."""
    text, files = for_browser(saved_query(query)), write_browser_files(context.home.folder("browser"))
    if address := Address.from_environment():
        return Browser(None, address.user, None, *files)
    server = start(context)
    return Browser(f"{server.browser}&cmd=edit&arg={quote(text)}", server.user, server.password_file, *files)


def py2neo(context: Context) -> Any:
    """A connected `py2neo.Graph`, for the classes of `kgplatform.ogm`. It is not read-only."""
    try:
        from py2neo import Graph
    except ImportError as error:
        raise InputError(
            "py2neo is not installed. `pip install '.[py2neo]'` in kgplatform's folder adds it."
        ) from error
    address = context.store.address
    return Graph(address.uri, auth=(address.user, address.password), name=address.database)
