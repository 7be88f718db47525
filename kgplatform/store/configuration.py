"""The settings and ports of a home's Neo4j server, written anew for every start."""

import json
import os
import socket
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from kgplatform.store.browser import style_command

HOSTS = "conf/hosts"  # the only names that the server can resolve, so that no query makes it ask a name server
_SETTINGS = {
    "server.default_listen_address": "127.0.0.1",
    "server.fleet_discovery.enabled": "false",  # or else it announces itself on the local network
    "dbms.fleet_manager.enabled": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    # Browser keeps the password in local storage, and without this asks other hosts for scripts and a font.
    "dbms.security.http_static_content_security_policy_header": "default-src 'self'; script-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
    "connect-src 'self' ws://127.0.0.1:*; base-uri 'none'; object-src 'none'; frame-ancestors 'none'",
    "server.directories.import": "import",  # confines LOAD CSV's `file:` addresses
    "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",  # and refuses all of its others
    "db.query.default_language": "CYPHER_5",  # so that a query means the same here as on a 5.26 server
    "db.checkpoint.interval.time": "15s",  # keeps recovery after a crash to seconds
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
    "internal.cypher.use_parameter_size": "false",  # or else a statement is planned anew for each size of its lists
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
}


def configure(folder: Path) -> tuple[int, int]:
    """Write `conf/neo4j.conf`. Returns the ports of Bolt and HTTP."""
    bolt, http = _ports(folder)
    settings = {
        **_SETTINGS,
        "server.memory.pagecache.size": memory("KGP_NEO4J_PAGE_CACHE", 4096, 8),
        "browser.post_connect_cmd": style_command(),
    }
    for connector, port in (("bolt", bolt), ("http", http)):
        for kind in ("listen", "advertised"):
            settings[f"server.{connector}.{kind}_address"] = f"127.0.0.1:{port}"
    for name in ("conf", "import"):
        (folder / name).mkdir(exist_ok=True)
    (folder / "conf" / "neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    (folder / HOSTS).write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
    return bolt, http


def memory(variable: str, megabytes: int, parts: int) -> str:
    """What the variable says; or else so many megabytes, or one of so many parts of the machine's if that is less."""
    return os.environ.get(variable) or f"{min(megabytes, (psutil.virtual_memory().total >> 20) // parts)}m"


def _ports(folder: Path) -> list[int]:
    """Those of this folder's last start if they are free, since Browser keeps its favourites by address."""
    record = folder / "ports.json"
    with suppress(OSError, ValueError, KeyError):
        return _free_ports(*json.loads(record.read_text())[str(folder)])
    ports = _free_ports(0, 0)
    record.write_text(json.dumps({str(folder): ports}))
    return ports


def _free_ports(*wanted: int) -> list[int]:
    """0 stands for any port. Raises OSError if one is taken."""
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", port))).getsockname()[1] for port in wanted]
