"""Runs `kgp` in a process of its own, and brings a fault on it or its server at a chosen point."""

import multiprocessing
import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from unittest.mock import patch

import psutil

from kgplatform import Progress
from kgplatform.cli.main import kgp
from kgplatform.runtime.home import Home
from kgplatform.store.server import LocalServer

# Processes are forked from one that has imported torch, which saves each of them some seconds.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, "kgplatform.answers.predict", "torch._dynamo", "transformers.modeling_utils"]
)
_SMALL_BATCHES = {  # so that a small corpus is written in many transactions
    "kgplatform.corpus.ingest.BATCH_SENTENCES": 20,
    "kgplatform.runtime.streams._BATCH": 5,
}


class Point(NamedTuple):
    """Just before a function's nth call; with `argument`, before its nth call with that one."""

    function: str
    nth: int
    argument: str | None = None


class Outcome(NamedTuple):
    struck: bool  # whether the command lasted until the fault
    status: int
    output: str


def statement(name, nth=1):
    return Point("kgplatform.store.connection.statement", nth, name)


def server_process(home):
    return (record := LocalServer(Home(home), Progress()).running()) and psutil.Process(record.pid)


def kill_command(home):
    os.kill(os.getpid(), signal.SIGKILL)


def press_ctrl_c(home):
    os.killpg(0, signal.SIGINT)  # as a terminal does, to the workers too


def kill_server(home):
    if process := server_process(home):
        process.kill()


def fill_commands_disk(home):
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, resource.RLIM_INFINITY))


def fill_servers_disk(home):
    """The limit falls within the next transaction, so half of that is written."""
    log = max((home / "neo4j/data/transactions/neo4j").glob("neostore.*"), key=os.path.getmtime)
    server_process(home).rlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + 500, resource.RLIM_INFINITY))


def run_with_fault(home, arguments, fault, when):
    """`when` is a Point, or a number of seconds."""
    struck = _PROCESSES.Event()
    with NamedTemporaryFile() as output:
        process = _PROCESSES.Process(target=_run, args=(home, arguments, fault, when, struck, output.name))
        process.start()
        try:
            process.join(600)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # its parsers; the server has a group of its own
        return Outcome(struck.is_set(), process.exitcode, Path(output.name).read_text())


def _run(home, arguments, fault, when, struck, output):
    def strike():
        struck.set()
        fault(home)

    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), stream.fileno())
    for name, size in _SMALL_BATCHES.items():
        patch(name, size).start()
    if isinstance(when, Point):
        original, calls = resolve_name(when.function), []

        def counted(*given, **options):
            if when.argument is None or given[0] == when.argument:
                calls.append(None)
                if len(calls) == when.nth:
                    strike()
            return original(*given, **options)

        patch(when.function, counted).start()
    else:
        timer = threading.Timer(when, strike)
        timer.daemon = True
        timer.start()
    try:
        kgp(["--home", str(home), *map(str, arguments)])
    except SystemExit as end:
        sys.stdout.flush()
        os._exit(end.code)  # without waiting for idle parsers


def soon(fault, seconds, home):
    """The fault a little later, while the command goes on."""
    threading.Timer(seconds, fault, [home]).start()
