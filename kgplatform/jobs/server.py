"""Direct use of the database: starting it, stopping it, and running the user's Cypher."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from kgplatform.core.errors import InputError
from kgplatform.jobs.context import Context
from kgplatform.store.connection import Address
from kgplatform.store.server import LocalServer


@dataclass(frozen=True)
class Server:
    uri: str
    browser: str
    user: str
    password_file: str


def start(context: Context) -> Server:
    if Address.from_environment():
        raise InputError("KGP_NEO4J_URI names a server of your own. Unset it to use this home's.")
    context.close()
    address, server = context.store.address, LocalServer(context.home, context.progress)
    browser = f"http://127.0.0.1:{server.start().http}/browser/?dbms={address.uri.replace('//', f'//{address.user}@')}"
    return Server(address.uri, browser, address.user, str(server.password_file))


def stop(context: Context) -> bool:
    context.close()
    with context.home.writing():
        return LocalServer(context.home, context.progress).stop()


def query(context: Context, cypher: str, parameters: dict[str, Any], write: bool) -> list[dict[str, Any]]:
    with context.home.writing() if write else nullcontext():
        return list(context.store.query(cypher, parameters, write))
