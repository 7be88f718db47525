"""Time, peak memory and store size for each stage of `kgp build`, server included, in a new home that is kept.

python benchmarks/build.py HOME FILE...
"""

import json
import sys
from pathlib import Path

from measure import KGP, cost_of, report

home = Path(sys.argv[1]).resolve()
cost = cost_of([*KGP, "--home", home, "build", *sys.argv[2:], "--json"], home)
built, start = json.loads(cost.output), 0
print(json.dumps(built, indent=1))
for stage, seconds in built["seconds"].items():
    if within := [sample for sample in cost.samples if start < sample.seconds <= start + seconds]:
        report(stage, seconds, within)
    start += seconds
report("all", cost.seconds, cost.samples)
