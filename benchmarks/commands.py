"""`kgp status` and `kgp query` as whole commands, from start to exit, on a built home whose server is running.

python benchmarks/commands.py HOME
"""

import statistics
import subprocess
import sys
import time

from measure import KGP

from kgplatform import Platform

RUNS = 7


def seconds(command):
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main(home):
    with Platform(home) as platform:
        print(platform.status().counts)
        [busiest] = platform.query("overview", {"limit": 1})
    entity = f"entity={busiest['a']['name']}"
    for words in (
        ["status"],
        ["query", "RETURN 1"],
        ["query", "facts", "--param", entity],
        ["query", "predictions", "--param", entity],
        ["query", "entailments", "--param", "relation=acquire"],
        ["query", "overview"],
    ):
        first, *later = (seconds([*KGP, "--home", home, *words]) for _ in range(RUNS + 1))
        median = statistics.median(later)
        print(f"kgp {' '.join(words)}: first {first:.2f} s, then median {median:.2f}, most {max(later):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
