"""The routes and the tools, both made from one list of operations."""

import asyncio
import inspect
import socket
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import RequestBodyLimitMiddleware, TransportSecuritySettings
from mcp.types import ToolAnnotations
from pydantic import ConfigDict, create_model

from kgplatform.api import Platform
from kgplatform.runtime.errors import InputError, KgpError, first_line
from kgplatform.runtime.values import jsonable
from kgplatform.serving.guard import Guard, is_loopback
from kgplatform.serving.operations import operations

MOST_BYTES = 64 * 1024  # of a request
_AT_ONCE, _CONNECTIONS, _SHORTEST_TOKEN = 8, 200, 16

type Operation = Callable[..., Awaitable[dict[str, Any]]]


class TooSlowError(KgpError):
    """A request ran past its time."""


def serve(
    platform: Platform,
    host: str,
    port: int,
    token: str | None,
    hosts: Collection[str],
    seconds: float,
    ready: Callable[[int], None],
) -> None:
    """Until the process is told to end. `ready` gets the port once it takes connections."""
    if not token and not (is_loopback(host) and all(map(is_loopback, hosts))):
        raise InputError("A server that others can reach needs a token. Set KGP_TOKEN.")
    if token and len(token) < _SHORTEST_TOKEN:
        raise InputError(f"KGP_TOKEN has at least {_SHORTEST_TOKEN} characters.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {first_line(error)}") from error
    with listener:
        platform.ask("Who is there?")  # starts the database and loads the models, which no request should wait for
        app = Guard(
            RequestBodyLimitMiddleware(_routes(_timed(platform, seconds), bool(token)), MOST_BYTES),
            [host, *hosts],
            token,
        )
        ready(listener.getsockname()[1])
        uvicorn.Server(uvicorn.Config(app, log_level="warning", limit_concurrency=_CONNECTIONS, ws="none")).run(
            [listener]
        )


def serve_stdio(platform: Platform, seconds: float) -> None:
    _tools(_timed(platform, seconds)).run("stdio")


def _timed(platform: Platform, seconds: float) -> list[Operation]:
    """Work that has begun cannot be stopped, so it keeps its thread; what still waits for one is dropped."""
    pool = ThreadPoolExecutor(_AT_ONCE)

    def timed(operation: Callable[..., Any]) -> Operation:
        @wraps(operation)
        async def run(**arguments: Any) -> dict[str, Any]:
            work = asyncio.get_running_loop().run_in_executor(pool, partial(operation, **arguments))
            try:
                return dict(jsonable(await asyncio.wait_for(work, seconds)))
            except TimeoutError:
                raise TooSlowError(f"The request took more than {seconds:g} seconds.") from None

        return run

    return list(map(timed, operations(platform)))


def _tools(listed: list[Operation]) -> MCPServer:
    server = MCPServer("kgplatform", version=version("kgplatform"), log_level="WARNING")

    def explained(operation: Operation) -> Operation:
        @wraps(operation)
        async def run(**arguments: Any) -> dict[str, Any]:
            try:
                return await operation(**arguments)
            except KgpError as error:
                raise ToolError(str(error)) from error

        run.__signature__ = inspect.signature(operation).replace(return_annotation=dict[str, Any])  # type: ignore[attr-defined]
        return run

    for operation in listed:
        server.add_tool(explained(operation), annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    return server


def _routes(listed: list[Operation], with_token: bool) -> FastAPI:
    tools = _tools(listed)
    unguarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)  # Guard does that for both
    mcp = tools.streamable_http_app(json_response=True, stateless_http=True, transport_security=unguarded)
    app = FastAPI(
        title="kgplatform",
        version=version("kgplatform"),
        redoc_url=None,
        lifespan=lambda _: tools.session_manager.run(),
        dependencies=[Depends(HTTPBearer())] * with_token,
    )

    @app.exception_handler(KgpError)
    def failed(_: Any, error: KgpError) -> JSONResponse:
        status = 400 if isinstance(error, InputError) else 504 if isinstance(error, TooSlowError) else 503
        return JSONResponse({"error": str(error)}, status)

    for operation in listed:
        name = operation.__name__
        app.post(f"/{name}", name=name, operation_id=name, description=inspect.getdoc(operation))(_route(operation))
    app.mount("/", mcp)
    return app


def _route(operation: Operation) -> Callable[..., Any]:
    """Its arguments come as one JSON object."""
    fields: dict[str, Any] = {
        name: (given.annotation, ... if given.default is given.empty else given.default)
        for name, given in inspect.signature(operation).parameters.items()
    }
    model = create_model(operation.__name__.title(), __config__=ConfigDict(extra="forbid"), **fields)

    async def route(body: model) -> JSONResponse:  # type: ignore[valid-type]
        return JSONResponse(await operation(**dict(body)))

    return route
