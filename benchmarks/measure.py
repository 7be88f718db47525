"""What the benchmarks share: a scratch home, and the time, memory and disk that a command takes."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from kgplatform import Platform

KGP = [sys.executable, "-m", "kgplatform"]


class Sample(NamedTuple):
    seconds: float
    gigabytes: float  # in memory, over the command, its workers and the home's server
    stored: float  # gigabytes of the home on disk


class Cost(NamedTuple):
    seconds: float
    samples: list[Sample]
    output: str

    @property
    def gigabytes(self):
        return max((sample.gigabytes for sample in self.samples), default=0)


@contextmanager
def scratch_platform():
    with TemporaryDirectory() as folder, Platform(folder) as platform:
        try:
            yield platform
        finally:
            platform.stop()


def cost_of(command, home=None):
    """With a home, it is sampled every second."""
    started, samples = time.perf_counter(), []
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)
    while True:
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=1 if home else None)
            break
        with suppress(psutil.Error, FileNotFoundError):
            servers = [
                p
                for p in psutil.process_iter(["name"])
                if p.info["name"] == "java" and f"--home-dir={home}/neo4j" in p.cmdline()
            ]
            held = sum(p.memory_info().rss for p in {process, *process.children(recursive=True), *servers})
            stored = sum(file.stat().st_size for file in Path(home).rglob("*"))
            samples.append(Sample(time.perf_counter() - started, held / 2**30, stored / 2**30))
    if process.returncode:
        sys.exit(f"{command} failed")
    return Cost(time.perf_counter() - started, samples, output)


def report(name, seconds, samples):
    held, stored = max(sample.gigabytes for sample in samples), samples[-1].stored
    print(f"{name}: {seconds:,.0f} s, at most {held:.1f} GB of memory, then {stored:.2f} GB on disk", flush=True)
