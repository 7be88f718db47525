"""The time and memory of loading a ConceptNet dump, and then the time of look-up.

    python benchmarks/knowledge_speed.py CONCEPTNET PAIRS

`public_knowledge.py` makes a dump of the full English size. PAIRS is a table of premise and hypothesis.
"""

import sys
import time
from itertools import islice

import psutil
from measure import KGP, scratch_platform

from kgplatform import Platform

PAIRS = 10_000


def load(home, dump):
    """The loader's memory is sampled each second. The server's is bounded by its heap and page cache."""
    started, megabytes = time.perf_counter(), []
    process = psutil.Popen([*KGP, "--home", str(home), "ingest", "conceptnet", dump])
    while process.poll() is None:
        megabytes.append(process.memory_info().rss >> 20)
        time.sleep(1)
    quarters = [max(megabytes[: len(megabytes) * i // 4 + 1]) for i in (1, 2, 3, 4)]
    print(f"load: {time.perf_counter() - started:.0f} s; the loader's peak MB after each quarter: {quarters}")


def main(dump, path):
    with scratch_platform() as platform:
        platform.start()
        load(platform.home, dump)
        pairs = list(islice(platform.read_pairs(path), PAIRS))
        for turn in ("first", "second", "third"):
            started = time.perf_counter()
            with Platform(platform.home) as fresh:
                found = [len(rows) for _, rows in fresh.look_up(pairs)]
            print(f"{turn} look-up: {time.perf_counter() - started:.1f} s for {len(found)} pairs and {sum(found)} rows")


if __name__ == "__main__":
    main(*sys.argv[1:])
