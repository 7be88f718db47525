"""Who may send a request. A web page must not reach the server through its visitor's browser."""

import ipaddress
import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_PUBLIC = ("/docs", "/openapi.json")  # they hold nothing of the user's


def is_loopback(host: str) -> bool:
    return host == "localhost" or ((address := _address(host)) is not None and address.is_loopback)


class Guard:
    """A name in `Host` must be a listed one, since any other can be made to lead here. An address cannot."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], token: str | None) -> None:
        self._app, self._hosts, self._token = app, {"localhost", *map(str.lower, hosts)}, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope), scope["path"])
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers, path: str) -> JSONResponse | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        address = _address(name)
        if name not in self._hosts and not (address and (self._token or address.is_loopback)):
            return JSONResponse({"error": "This Host is not allowed. `kgp serve --allow-host` adds one."}, 421)
        if origin not in ("", f"http://{host}", f"https://{host}"):
            return JSONResponse({"error": "A page of another origin may not use this server."}, 403)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        allowed = scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), (self._token or "").encode())
        if self._token and path not in _PUBLIC and not allowed:
            error = {"error": "Send the token as `Authorization: Bearer ...`."}
            return JSONResponse(error, 401, {"WWW-Authenticate": "Bearer"})
        return None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
