"""What the benchmarks share: a scratch home, and the time and memory of a command."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from kgplatform import Platform

KGP = [sys.executable, "-m", "kgplatform"]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the peak, over the command, its workers and the home's server
    output: str


@contextmanager
def scratch_platform():
    with TemporaryDirectory() as folder, Platform(folder) as platform:
        try:
            yield platform
        finally:
            platform.stop()


def cost_of(command, home=None):
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)
    while True:
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=1)
            break
        with suppress(psutil.Error):
            servers = [
                p
                for p in psutil.process_iter(["name"])
                if p.info["name"] == "java" and f"--home-dir={home}/neo4j" in p.cmdline()
            ]
            peak = max(peak, sum(p.memory_info().rss for p in {process, *process.children(recursive=True), *servers}))
    if process.returncode:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - started, peak / 2**30, output)
